import { element, setAttributes } from "../dom.js";
import { last } from "../state.js";

const [WIDTH, HEIGHT, LEFT, BOTTOM] = [320, 170, 56, 18];

function shape(tag, attributes, ...children) {
  const node = setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  node.append(...children);
  return node;
}

function frame(title, lastX, ticks, label, draw) {
  const [low, high] = [ticks[0], last(ticks)];
  const x = (value) => LEFT + ((WIDTH - LEFT - 6) * value) / lastX;
  const y = (value) => 6 + (HEIGHT - BOTTOM - 6) * (1 - (value - low) / (high - low));
  const grid = ticks.flatMap((tick) => [
    shape("line", { x1: LEFT, x2: WIDTH, y1: y(tick), y2: y(tick) }),
    shape("text", { x: LEFT - 5, y: y(tick) + 3, "text-anchor": "end" }, label(tick)),
  ]);
  const scale = [0, Math.round(lastX / 2), lastX].map((value) => shape("text", { x: x(value), y: HEIGHT - 2, "text-anchor": "middle" }, value));
  const chart = shape("svg", { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title }, ...grid, ...scale, ...draw(x, y));
  return element("figure", {}, element("h3", {}, title), chart);
}

/** One measure of one or two jobs, epoch by epoch. */
export function curveChart(title, key, jobs, label) {
  const series = jobs.map((job) => (job.curve ?? []).filter((point) => point[key] !== null));
  const values = series.flat().map((point) => point[key]);
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const span = high - low || Math.abs(high) / 50 || 1;
  const ticks = [0, 1, 2, 3].map((step) => low + (span * step) / 3);
  const chart = frame(title, Math.max(...jobs.map((job) => job.recipe.epochs ?? 1)), ticks, label, (x, y) =>
    series.map((points, index) => {
      const places = points.map((point) => [x(point.epoch), y(point[key])]);
      const dots = places.length > 40 ? [] : places.map(([cx, cy]) => shape("circle", { cx, cy, r: 2.5 }));
      return shape("g", { class: `series-${index}` }, shape("polyline", { points: places.join(" ") }), ...dots);
    }),
  );
  if (jobs.length > 1) chart.append(element("figcaption", {}, jobs.map((job, index) => element("span", { className: `series-${index}` }, `● job ${job.id} `))));
  return chart;
}

export function predictionChart(labels, predictions) {
  const chart = frame("Predicted against true digit", labels.length, [...Array(10).keys()], String, (x, y) =>
    labels.flatMap((label, index) => [
      shape("circle", { class: "ring series-0", cx: x(index + 1), cy: y(label), r: 4 }),
      shape("circle", { class: "series-1", cx: x(index + 1), cy: y(predictions[index]), r: 2 }),
    ]),
  );
  chart.append(element("figcaption", {}, "The first validation images. Rings are true, dots predicted."));
  return chart;
}
