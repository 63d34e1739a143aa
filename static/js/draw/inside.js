import { byId, element, inRows, paintRows, percent, redraw } from "../dom.js";
import { say } from "../text.js";

const COOL = [84, 112, 240];
const WARM = [240, 110, 20];
const GREY = 150;

const tile = (...painting) => paintRows(element("canvas", { className: "pixels" }), ...painting);
const paragraph = (key) => element("p", { className: "muted" }, say(key));

/** Each picture has a title, a sentence under `NAME_about`, and a key to its colours. */
function figure(name, content, key) {
  const legend = key ? element("span", { className: "key" }, say(`${key}_low`), element("i", { className: key }), say(`${key}_high`)) : null;
  const caption = element("figcaption", {}, element("b", {}, say(name)), " ", say(`${name}_about`), legend);
  return element("figure", {}, element("div", { role: "img", "aria-label": say(name) }, content), caption);
}

function layerFigure([layer, values]) {
  // Maps of one pixel are single units, and are shown together.
  const isMaps = values[0].length > 1;
  const units = values.flat(2);
  const maps = isMaps ? values : [inRows(units, units.length % 10 ? 16 : 10)];
  const peak = units.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const tiles = maps.map((rows) => tile(rows, peak, (value) => (value < 0 ? WARM : COOL)));
  return figure(layer, tiles, units.some((value) => value < 0) ? "signed" : "active");
}

function section(model, role, figures) {
  return element("section", {}, element("h3", {}, say(role, say(model))), element("div", { className: "layers" }, figures));
}

function digitSections({ model, seen, inside: { relevance, layers } }) {
  const weights = relevance.flat();
  const heat = (_, index) => WARM.map((warm) => GREY + (warm - GREY) * weights[index]);
  const figuresOf = (name) => Object.entries(layers[name] ?? {}).map(layerFigure);
  const own = [figure("input", tile(seen, 255), "ink"), figure("relevance", tile(seen, 255, heat), "heat"), ...figuresOf(model)];
  const others = Object.keys(layers).filter((name) => name !== model);
  return [section(model, "gave_the_answer", own), ...others.map((name) => section(name, "for_comparison", figuresOf(name)))];
}

function numberSection({ lines }) {
  const bar = ({ text, confidence }) => {
    const column = element("span", { className: "character" }, element("i"), element("b", {}, text), percent(confidence, 0));
    column.style.setProperty("--share", confidence);
    return column;
  };
  return section("linereader", "gave_the_answer", [figure("characters", lines.flatMap((line) => line.characters.map(bar)))]);
}

export function showInside(answer) {
  redraw(byId("layers"), [answer], () => {
    if (answer?.number?.lines.length) return [numberSection(answer.number)];
    return answer?.inside ? digitSections(answer) : [paragraph("inside_empty")];
  });
}
