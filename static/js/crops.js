// A box is [x, y, width, height] on a page. A picture is { image, scale }: its pixels to one of the page's.
import { element } from "./dom.js";

const MARGIN = 1 / 3; // of the writing's height
const WIDEST = 1600;

/** Rejects for a format that only the server can decode. */
export function loadPicture(blob, pageWidth) {
  return new Promise((resolve, reject) => {
    const image = element("img", { alt: "", src: URL.createObjectURL(blob) });
    image.onload = () => resolve({ image, scale: pageWidth ? image.naturalWidth / pageWidth : 1 });
    image.onerror = () => {
      release({ image });
      reject({ code: "damaged_image" });
    };
  });
}

export const release = ({ image }) => URL.revokeObjectURL(image.src);

export const middleOf = ([x, y, width, height]) => [x + width / 2, y + height / 2];

export const holds = ([left, top, width, height], [x, y]) => x >= left && x <= left + width && y >= top && y <= top + height;

export const overlap = (a, b) => [0, 1].every((axis) => a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2]);

export function around(boxes) {
  const [left, top] = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2])));
  return [left, top, right - left, bottom - top];
}

/** The width and height that something takes once it is turned by so many degrees. */
export function turnedSize([width, height], turn) {
  const [cos, sin] = [Math.cos, Math.sin].map((ratio) => Math.abs(ratio((turn * Math.PI) / 180)));
  return [width * cos + height * sin, width * sin + height * cos];
}

/** The writing in a box, upright and with a margin, on a canvas of at most `tallest` pixels. */
export function crop({ image, scale }, box, turn, tallest, margin = MARGIN) {
  const writing = turnedSize(box.slice(2), turn);
  const [width, height] = writing.map((side) => side + 2 * margin * writing[1]);
  const zoom = Math.min(scale, tallest / height, WIDEST / width);
  const canvas = element("canvas", { width: Math.max(Math.round(width * zoom), 1), height: Math.max(Math.round(height * zoom), 1) });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "white", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.rotate((turn * Math.PI) / 180);
  pen.scale(zoom, zoom);
  const [x, y] = middleOf(box);
  pen.drawImage(image, -x, -y, image.naturalWidth / scale, image.naturalHeight / scale);
  return canvas;
}
