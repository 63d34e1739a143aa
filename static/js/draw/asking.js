import { send } from "../http.js";
import { setup } from "./text.js";

function post(path, source, options) {
  if (!(source instanceof Blob)) return send("POST", path, { strokes: source, ...options });
  return send("POST", `${path}?${new URLSearchParams(options)}`, source, { "Content-Type": "application/octet-stream" });
}

function mayBeSeveral(source, digit) {
  if (source instanceof Blob || digit.status === "not_a_digit") return true;
  // One digit can hide a minus sign or a point beside it.
  const spans = source.map((stroke) => stroke.reduce(([low, high], [x]) => [Math.min(low, x), Math.max(high, x)], [Infinity, -Infinity]));
  spans.sort((a, b) => a[0] - b[0]);
  let reach = spans[0][1];
  return spans.some(([low, high]) => {
    const isApart = low > reach;
    reach = Math.max(reach, high);
    return isApart;
  });
}

/** Asks about strokes or a file. `number` is set where the ink is better read as a whole number. */
export async function ask(source, { inside, format }) {
  const digit = await post("/predict", source, { models: setup.models, seen: true, inside });
  if (!mayBeSeveral(source, digit)) return { digit };
  const number = await post("/read", source, format ? { format } : {});
  const characters = number.lines.flatMap((line) => line.characters);
  const isPicture = source instanceof Blob;
  if (digit.status !== "ok") return characters.length > (isPicture ? 0 : 1) ? { digit, number } : { digit };
  // A stray dot after one digit does not make it a number.
  const isLonger = number.text.replace(/[.,]$/, "").length > 1 && (isPicture || number.status === "ok");
  return isLonger ? { digit, number } : { digit };
}

export async function correct(source, label) {
  const drawing = source instanceof Blob ? { image: await asDataUrl(source) } : { strokes: source };
  return send("POST", "/corrections", { ...drawing, label });
}

function asDataUrl(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: () => reject(reader.error) });
    reader.readAsDataURL(file);
  });
}
