// Follows the pointer over a chart, and tells Python what was clicked or lassoed.

const DRAG_PIXELS = 5;
const NEAR_PIXELS = 12;
const SELECTED = "#E0218A";

function card(chart, [x, y], lines, shape) {
  const width = Math.max(170, 6.6 * Math.max(...lines.map((line) => line.length)) + 16);
  const height = 16 * lines.length + (shape ? 72 : 10);
  const left = x + width + 24 < chart.clientWidth ? x + 16 : Math.max(0, x - width - 16);
  const curve = shape && Array.from(shape, (level, k) => `${8 + (k * (width - 16)) / (shape.length - 1)},${height - 8 - level / 5}`);
  return svg(
    "g",
    { class: "card", transform: `translate(${left},${Math.max(0, y - height - 8)})` },
    svg("rect", { width, height, rx: 4 }),
    ...lines.map((line, k) => svg("text", { x: 8, y: 17 + 16 * k }, line)),
    ...(shape ? [stroke(`M${curve.join("L")}`, SELECTED, 1.5)] : []),
  );
}

// Each of these gives what is at a place, as something to send on a click and nodes to draw for each chart.
const finders = {
  matches(data, name, chart, at) {
    const here = data.tracks.find((track) => track.figure === name && panelOf(chart, track.suffix).holds(at));
    if (!here) return null;
    const [time] = panelOf(chart, here.suffix).valuesAt(at);
    const place = Math.max(0, Math.min(data.points.length - 1, Math.round(time / data.step)));
    const nodes = {};
    for (const track of data.tracks.filter((each) => chartNamed(each.figure)?._fullLayout)) {
      const panel = panelOf(chartNamed(track.figure), track.suffix);
      const all = (track.numbers ??= numbersOf(track.lines));
      const size = all.length / data.points.length;
      const points = all.subarray(place * size, (place + 1) * size);
      const corner = { x: panel.left + 6, y: panel.top + 13 + 15 * track.row, fill: track.colour, class: "halo" };
      (nodes[track.figure] ??= []).push(
        panel.clip([stroke(outline(panel, points), track.colour, 2.2), dots(panel, points, track.colour, 8)]),
        svg("text", corner, data.texts[track.texts][place]),
      );
    }
    return { found: { point: data.points[place], measure: here.measure }, nodes };
  },

  dots(data, name, chart, at) {
    const maps = data.maps.map((map) => [panelOf(chart, map.suffix), (map.numbers ??= numbersOf(map.points))]);
    const [panel, points] = maps.find(([each]) => each.holds(at)) ?? [];
    if (!panel) return null;
    const apart = data.names.map((_, k) => Math.hypot(panel.x(points[2 * k]) - at[0], panel.y(points[2 * k + 1]) - at[1]));
    const place = apart.indexOf(Math.min(...apart));
    if (apart[place] > NEAR_PIXELS) return { found: {}, nodes: {} };
    const ring = { r: 9, fill: "none", stroke: SELECTED, "stroke-width": 2 };
    const rings = maps.map(([each, xy]) => svg("circle", { cx: each.x(xy[2 * place]), cy: each.y(xy[2 * place + 1]), ...ring }));
    const shape = (data.bytes ??= bytesOf(data.shapes)).subarray(place * data.length, (place + 1) * data.length);
    return { found: { place }, nodes: { [name]: [...rings, card(chart, at, [data.names[place]], shape)] } };
  },

  span: () => null,

  cells(data, name, chart, at) {
    const suffix = data.suffixes.find((each) => panelOf(chart, each).holds(at));
    if (suffix === undefined) return null;
    const [column, row] = panelOf(chart, suffix).valuesAt(at).map((value) => Math.max(0, Math.round(value)));
    if (Math.max(row, column) >= data.size) return null;
    const nodes = data.names ? { [name]: [card(chart, at, [data.names[row], data.names[column]])] } : {};
    return { found: { row, column }, nodes };
  },
};

export default function ({ data, setTriggerValue }) {
  const listening = new AbortController();
  const on = (type, handle) => window.addEventListener(type, handle, { capture: true, signal: listening.signal });
  let pressed = null;

  function locate(event, name = data.figures.find((each) => chartNamed(each)?.contains(event.target))) {
    const chart = name && chartNamed(name);
    if (!chart?._fullLayout || event.target.closest?.(".modebar")) return null;
    const box = chart.querySelector(".svg-container").getBoundingClientRect();
    return { name, chart, at: [event.clientX - box.left, event.clientY - box.top] };
  }

  const find = (place) => place && finders[data.kind](data, place.name, place.chart, place.at);

  function paint(nodes = {}) {
    for (const name of data.figures) if (chartNamed(name)?._fullLayout) draw(chartNamed(name), "pointed", nodes[name] ?? []);
  }

  const wasDragged = () => pressed.trail.some(([x, y]) => Math.hypot(x - pressed.at[0], y - pressed.at[1]) > DRAG_PIXELS);
  const isSpan = () => data.kind === "span" && wasDragged();
  const isLasso = () => data.kind === "dots" && !pressed.chart._fullLayout.dragmode && wasDragged();

  on("pointerdown", (event) => {
    const place = event.button === 0 && locate(event);
    pressed = place && { ...place, trail: [place.at] };
  });
  on("pointermove", (event) => {
    if (pressed) pressed.trail.push(locate(event, pressed.name)?.at ?? pressed.at);
    if (pressed && isLasso()) paint({ [pressed.name]: [svg("path", { d: `M${pressed.trail.join("L")}Z`, class: "lasso" })] });
    else if (pressed && isSpan()) {
      const [from, to] = [pressed.at[0], pressed.trail.at(-1)[0]];
      paint({ [pressed.name]: [svg("path", { d: `M${from},0H${to}V${pressed.chart.clientHeight}H${from}Z`, class: "lasso" })] });
    } else paint(find(locate(event))?.nodes);
  });
  on("pointercancel", () => (pressed = null));
  on("pointerup", (event) => {
    if (pressed && isLasso()) {
      const panels = data.maps.map((map) => panelOf(pressed.chart, map.suffix));
      const counts = panels.map((panel) => pressed.trail.filter(panel.holds).length);
      const map = counts.indexOf(Math.max(...counts));
      setTriggerValue("event", { map, lasso: pressed.trail.map(panels[map].valuesAt), add: event.shiftKey });
      paint();
    } else if (pressed && isSpan()) {
      setTriggerValue("event", { ends: [pressed.at, pressed.trail.at(-1)].map((at) => panelOf(pressed.chart, "").valuesAt(at)[0]) });
      paint();
    } else if (pressed && !wasDragged() && find(pressed)) {
      setTriggerValue("event", { ...find(pressed).found, add: event.shiftKey });
    }
    pressed = null;
  });
  window[data.key]?.abort(); // this runs again whenever the data changes
  window[data.key] = listening;
  return () => listening.abort();
}
