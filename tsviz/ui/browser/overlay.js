// Drawing over a Plotly chart, in its own coordinates. Every number comes from Python.

const chartNamed = (name) => document.querySelector(`.st-key-figure-${name} .js-plotly-plot`);

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) if (value != null) node.setAttribute(name, value);
  node.append(...children); // a string becomes text, never markup
  return node;
}

// Nodes that are already in place are left alone, so that the browser repaints only what changed.
function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  nodes.forEach((node, k) => parent.children[k] === node || parent.insertBefore(node, parent.children[k] ?? null));
  return parent;
}

function draw(chart, layer, nodes) {
  const host = chart.querySelector(".svg-container");
  const canvas = host.querySelector(`:scope > .${layer}`) ?? host.appendChild(svg("svg", { class: `overlay ${layer}` }));
  Object.assign(canvas.style, { fontFamily: chart._fullLayout.font.family, color: chart._fullLayout.font.color });
  arrange(canvas, nodes);
}

const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
const numbersOf = (base64) => new Float32Array(bytesOf(base64).buffer);

// A panel's place on screen. `ranges` stand in for those of its axes.
function panelOf(chart, suffix, ranges = []) {
  const axes = ["x", "y"].map((side) => chart._fullLayout[`${side}axis${suffix}`]);
  const [left, top] = axes.map((axis) => axis._offset);
  const [width, height] = axes.map((axis) => axis._length);
  const [[x0, x1], [y0, y1]] = axes.map((axis, side) => ranges[side] ?? axis.range);
  return {
    left, top, width, height,
    x: (value) => left + ((value - x0) / (x1 - x0)) * width,
    y: (value) => top + ((y1 - value) / (y1 - y0)) * height,
    valuesAt: ([x, y]) => [x0 + ((x - left) / width) * (x1 - x0), y1 - ((y - top) / height) * (y1 - y0)],
    holds: ([x, y]) => x >= left && x <= left + width && y >= top && y <= top + height,
    clip: (nodes) => svg("svg", { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` }, ...nodes),
  };
}

// Points are x and y in turn. NaN lifts the pen, and with `dots` it is lifted after every point.
function outline(panel, points, dots = false) {
  let path = "";
  for (let k = 0, lifted = true; k < points.length; k += 2) {
    const known = !Number.isNaN(points[k] + points[k + 1]);
    if (known) path += `${lifted ? "M" : "L"}${panel.x(points[k]).toFixed(1)},${panel.y(points[k + 1]).toFixed(1)}`;
    if (known && dots) path += "h0";
    lifted = dots || !known;
  }
  return path;
}

const stroke = (d, colour, width, more = {}) => svg("path", { d, stroke: colour, "stroke-width": width, fill: "none", ...more });
const dots = (panel, points, colour, size) => stroke(outline(panel, points, true), colour, size, { "stroke-linecap": "round" });
