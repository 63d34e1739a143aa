import { element } from "../dom.js";
import { predictionChart } from "./charts.js";
import { score, thumbnail } from "./common.js";

const titled = (title, ...content) => element("figure", {}, element("h3", {}, title), ...content);
const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));

export function comparisonTable(comparison) {
  const rows = comparison.map((line) => {
    const candidate = element("span", { className: line.passed ? "good" : "bad" }, `${score(line.candidate)} ${line.passed ? "✓" : "✗"}`);
    return row("td", [line.slice.replaceAll("_", " "), candidate, score(line.live), score(line.shipped), `${+(100 * line.tolerance).toFixed(2)}`]);
  });
  const table = element("table", { className: "listing" }, row("th", ["Slice", "This job", "Was live", "Shipped", "Tolerance"]), rows);
  const figure = titled("The gate, on validation data", element("div", { className: "scrolling" }, table));
  figure.className = "whole";
  return figure;
}

function confusionTable(matrix) {
  const peak = Math.max(...matrix.flat());
  const rows = matrix.map((counts, digit) => {
    const cells = counts.map((count) => {
      const cell = element("td", {}, count || "");
      cell.style.setProperty("--share", (count / peak) ** 0.35);
      return cell;
    });
    return element("tr", {}, element("th", {}, digit), cells);
  });
  const table = element("table", { className: "confusion" }, row("th", ["", ...matrix.keys()]), rows);
  return titled("Confusion matrix", table, element("figcaption", {}, "True digit down, answer across."));
}

export function resultFigures({ record, mistakes, first_labels: labels }) {
  if (!record.confusion) return [];
  const tiles = mistakes.map(({ form, label, digit }) => element("figure", {}, thumbnail(form), element("figcaption", {}, `${label}→${digit}`)));
  return [
    confusionTable(record.confusion),
    predictionChart(labels, record.first_predictions),
    titled("Worst mistakes (true→answer)", element("div", { className: "grid dense" }, tiles)),
  ];
}
