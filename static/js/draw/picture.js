import { byId, element } from "../dom.js";
import { isDoubtful } from "./answer.js";
import { HEIGHT, WIDTH } from "./pad.js";

const PREVIEW_SIDE = 1400;
let shown = { file: null, size: Promise.resolve(null) };

export function showPicture(file) {
  byId("photo").hidden = !file;
  byId("photo").width = 1;
  shown = { file, size: file ? preview(file) : Promise.resolve([WIDTH, HEIGHT]) };
}

/** Resolves to the picture's size, or to null for a format that only the server can decode. */
async function preview(file) {
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap || shown.file !== file) return null;
  const size = [bitmap.width, bitmap.height];
  const scale = Math.min(PREVIEW_SIDE / Math.max(...size), 1);
  const canvas = Object.assign(byId("photo"), { width: Math.ceil(size[0] * scale), height: Math.ceil(size[1] * scale) });
  canvas.getContext("2d").drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  return size;
}

export async function showBoxes(number) {
  const current = shown;
  const size = await current.size;
  if (current !== shown) return;
  byId("boxes").replaceChildren(...(number && size ? number.lines : []).flatMap((line) => boxesOf(line, size, current.file ? 2 : 10)));
}

function boxesOf(line, [width, height], margin) {
  const scale = Math.min(WIDTH / width, HEIGHT / height); // as object-fit: contain places the picture
  return line.characters.map(({ box: [x, y, w, h] }, index) => {
    const box = element("span", { className: isDoubtful(line, index) ? "doubt" : "" });
    Object.assign(box.style, {
      left: `${50 + (100 * ((x - width / 2) * scale - margin)) / WIDTH}%`,
      top: `${50 + (100 * ((y - height / 2) * scale - margin)) / HEIGHT}%`,
      width: `${(100 * (w * scale + 2 * margin)) / WIDTH}%`,
      height: `${(100 * (h * scale + 2 * margin)) / HEIGHT}%`,
    });
    return box;
  });
}

/** Calls `onFile` for a picture that is chosen, dropped or pasted. */
export function acceptPictures(onFile) {
  const take = (event, files) => {
    if (!files?.length) return;
    event.preventDefault();
    onFile(files[0]);
  };
  byId("upload").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", (event) => {
    take(event, event.target.files);
    event.target.value = ""; // so that the same file can be chosen again
  });
  addEventListener("paste", (event) => take(event, event.clipboardData?.files));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer?.files));
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, () => document.body.classList.toggle("dropping", type === "dragover"));
  }
}
