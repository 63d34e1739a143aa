import { element, inRows, paintRows } from "../dom.js";

export const when = (seconds) => new Date(1000 * seconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const score = (share) => `${(100 * share).toFixed(2)}%`;

export const spaced = (name) => name.replaceAll("_", " ");

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export const options = (values) => values.map((value) => new Option(spaced(value), value));

export function thumbnail(base64) {
  const values = Array.from(atob(base64), (character) => character.charCodeAt(0));
  return paintRows(element("canvas", { className: "pixels" }), inRows(values, 28), 255);
}
