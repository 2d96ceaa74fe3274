// Tells Python how much room figures have, in steps, so that it can restack their panels.

export default function ({ data, setTriggerValue }) {
  const main = document.querySelector("[data-testid=stMainBlockContainer] [data-testid=stVerticalBlock]");
  let waiting;
  window.tsvizWidthWatcher?.disconnect();
  const watcher = (window.tsvizWidthWatcher = new ResizeObserver(() => {
    const width = Math.min(data.most, Math.max(data.step, Math.floor(main.clientWidth / data.step) * data.step));
    clearTimeout(waiting);
    if (main.clientWidth && width !== data.width) waiting = setTimeout(() => setTriggerValue("event", width), 120);
  }));
  watcher.observe(main);
  return () => watcher.disconnect();
}
