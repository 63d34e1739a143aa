import { byId, element, inRows, paintRows } from "../dom.js";
import { say } from "./text.js";

const COOL = [84, 112, 240];
const WARM = [240, 110, 20];

function figure(caption, canvases) {
  return element("figure", {}, element("div", { role: "img", "aria-label": caption }, canvases), element("figcaption", {}, caption));
}

const tile = (...painting) => paintRows(element("canvas", { className: "pixels" }), ...painting);

function layerFigure(model, layer, values) {
  const maps = Array.isArray(values[0]) ? values : [inRows(values, 10)];
  const peak = Math.max(...maps.flat(2).map(Math.abs));
  const tiles = maps.map((rows) => tile(rows, peak, (value) => (value < 0 ? WARM : COOL)));
  return figure(`${say(model)}: ${say(layer)}`, tiles);
}

export function showInside(digit) {
  if (!digit?.inside) {
    byId("layers").replaceChildren(element("p", { className: "muted" }, say("inside_empty")));
    return;
  }
  const weights = digit.inside.relevance.flat();
  const heat = (_, index) => WARM.map((warm) => 150 + (warm - 150) * weights[index]);
  const layers = Object.entries(digit.inside.layers).flatMap(([model, own]) =>
    Object.entries(own).map(([layer, values]) => layerFigure(model, layer, values)),
  );
  byId("layers").replaceChildren(figure(say("relevance"), [tile(digit.seen, 255, heat)]), ...layers);
}
