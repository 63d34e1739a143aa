import { byId, element, redraw, showIf } from "../dom.js";
import { isDoubtful } from "./answer.js";
import { HEIGHT, WIDTH } from "./pad.js";

/** Shows the picture, or the name of one that the browser cannot decode, and a box around each character. */
export function showPicture({ ink: { file }, picture, answer }, isWriting) {
  showIf("photo", file && !isWriting);
  showIf("boxes", !isWriting);
  redraw(byId("photo"), [file, picture], () => [picture?.image ?? file?.name]);
  const size = file ? picture && [picture.image.naturalWidth, picture.image.naturalHeight] : [WIDTH, HEIGHT];
  const lines = (size && answer?.number?.lines) || [];
  redraw(byId("boxes"), [answer, picture], () => lines.flatMap((line) => boxesOf(line, size, file ? 2 : 10)));
}

function boxesOf(line, [width, height], margin) {
  const scale = Math.min(WIDTH / width, HEIGHT / height); // as object-fit: contain places the picture
  return line.characters.map((character) => {
    const [x, y, w, h] = character.box;
    const box = element("span", { className: isDoubtful(line, character) ? "doubt" : "" });
    Object.assign(box.style, {
      left: `${50 + (100 * ((x - width / 2) * scale - margin)) / WIDTH}%`,
      top: `${50 + (100 * ((y - height / 2) * scale - margin)) / HEIGHT}%`,
      width: `${(100 * (w * scale + 2 * margin)) / WIDTH}%`,
      height: `${(100 * (h * scale + 2 * margin)) / HEIGHT}%`,
    });
    return box;
  });
}
