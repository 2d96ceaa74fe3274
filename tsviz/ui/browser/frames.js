// While a slider is off the value that a chart was drawn for, shows the frame that was sent ahead for its stop.

const sliders = (window.tsvizSliders ??= new Map());
const labelOf = (name) => document.querySelector(`.st-key-${name} input[type=range]`)?.ariaValueText;

function shapeNodes(panel, shape) {
  const points = (shape.numbers ??= numbersOf(shape.points));
  if (shape.image) {
    const [x, y] = [panel.x(points[0]), panel.y(points[3])];
    const size = { width: panel.x(points[2]) - x, height: panel.y(points[1]) - y };
    return [svg("image", { href: shape.image, x, y, ...size, preserveAspectRatio: "none" })];
  }
  if (shape.texts) {
    const place = (k) => ({ x: panel.x(points[2 * k]), y: panel.y(points[2 * k + 1]) });
    return shape.texts.map((text, k) => svg("text", { ...place(k), ...shape.style }, text));
  }
  const line = shape.style && svg("path", { d: outline(panel, points), ...shape.style });
  return [line, shape.dot && dots(panel, points, ...shape.dot)].filter(Boolean);
}

function show(chart, frame, sent) {
  const made = (sent.made ??= new Map());
  const once = (key, make) => made.get(key) ?? made.set(key, make()).get(key);
  const nodes = frame.panels.flatMap(({ suffix, ranges, title, drawn }) => {
    const panel = panelOf(chart, suffix, ranges);
    const box = [suffix, panel.left, panel.top, panel.width, panel.height].join();
    const lines = title.map(([text, weight], k) => {
      const place = { x: panel.left + 2, y: panel.top - 6 - 15.6 * (title.length - 1 - k), "font-weight": weight };
      return once(`${box} ${place.y} ${text}`, () => svg("text", place, text));
    });
    // The ticks belong to the committed range, so they are hidden where the frame has another.
    const moved = ranges[1] && String(ranges[1]) !== String(chart._fullLayout[`yaxis${suffix}`].range);
    for (const tick of chart.querySelectorAll(`.y${suffix}tick`)) tick.classList.toggle("moved", Boolean(moved));
    const shapes = drawn.flatMap((number) => once(`${box} ${ranges} ${number}`, () => shapeNodes(panel, sent.shapes[number])));
    return [arrange(once(box, () => panel.clip([])), [...new Set(shapes)]), ...lines];
  });
  draw(chart, "frame", nodes);
}

// A chart's `live` says, for each slider, which stop it shows and a digest of all else that it was drawn from.
function update() {
  let anyShown = false;
  for (const name of new Set([...sliders.values()].flatMap((sent) => sent.figures))) {
    const chart = chartNamed(name);
    const live = Object.entries(chart?.layout?.meta?.live ?? {});
    const moved = live.filter(([slider, [, label]]) => (labelOf(slider) ?? label) !== label);
    const [slider, [basis] = []] = moved[0] ?? [];
    const sent = sliders.get(slider);
    const frame = moved.length === 1 && sent?.basis === basis && sent.frames[labelOf(slider)]?.[name];
    anyShown ||= moved.length > 0;
    if (!chart || (moved.length > 1 && !frame)) continue; // the last frame stays until its figure arrives
    const key = frame ? `${slider} ${basis} ${labelOf(slider)} ${chart.clientWidth}` : "";
    document.querySelector(`.st-key-caption-${name}`).dataset.text = frame?.caption ?? "";
    if (key === (chart.dataset.frame ?? "")) continue;
    frame ? show(chart, frame, sent) : draw(chart, "frame", []);
    chart.dataset.frame = key;
  }
  cancelAnimationFrame(window.tsvizNextUpdate);
  if (anyShown) window.tsvizNextUpdate = requestAnimationFrame(update); // until the server's figure arrives
}

export default function ({ data }) {
  sliders.set(data.slider, data);
  window.tsvizWatcher ??= new MutationObserver(update);
  window.tsvizWatcher.observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });
  update();
}
