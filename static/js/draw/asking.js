// Ink is { strokes }, with a `file` too if it is a picture.
import { croppedSample } from "../corrections.js";
import { around, holds, middleOf } from "../crops.js";
import { send } from "../http.js";
import { isNumber, setup, tidy } from "../text.js";

/** The answer's `number` is set where the ink is better read as a whole number. */
export function ask({ strokes, file }, inside) {
  const options = { models: setup.models, seen: true, number: true, inside };
  return file ? send("POST", `/predict?${new URLSearchParams(options)}`, file) : send("POST", "/predict", { strokes, ...options });
}

export const linesOf = (text) => text.split("\n").map(tidy).filter(Boolean);

/** The edited lines that can be told apart in the ink, as { label, box }. No box means all the ink. */
export function correctedLines({ answer, text }) {
  const [labels, read] = [linesOf(text ?? ""), answer?.number?.lines ?? []];
  if (!labels.every(isNumber) || labels.join("\n") === answer?.number?.text) return [];
  if (labels.length === 1 && read.length <= 1) return [{ label: labels[0] }];
  if (labels.length !== read.length) return [];
  return labels.map((label, index) => ({ label, box: read[index].box })).filter(({ label }, index) => label !== read[index].text);
}

export async function digitSample({ strokes, file }, label) {
  return file ? { image: await asDataUrl(file), label } : { strokes, label };
}

export async function numberSample({ ink, answer, picture }, { label, box }) {
  const { number } = answer;
  if (picture && number?.lines.length) return croppedSample(picture, box ?? number.lines[0].box, number.pages[0].turn, label);
  const isInside = (stroke) => holds(box, middleOf(around(stroke.map((point) => [...point, 0, 0]))));
  return { ...(await digitSample(box ? { strokes: ink.strokes.filter(isInside) } : ink, label)), number: true };
}

function asDataUrl(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: () => reject(reader.error) });
    reader.readAsDataURL(file);
  });
}
