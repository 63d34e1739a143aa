// The page's picture, with outlines. It zooms by its size and pans by scrolling.
import { holds, turnedSize } from "../crops.js";
import { byId, enableIf, setAttributes } from "../dom.js";
import { clamp } from "../state.js";
import { doubtsOf } from "./doubts.js";
import { cellAt, cellsOf } from "./page.js";
import { currentPage, goTo, state, update } from "./work.js";

const MOST_ZOOM = 12;
const DRAG = 4; // pixels that a click may slip
const [frame, scene] = [byId("viewer"), byId("scene")];
let room = [0, 0];
let followed = null; // the place that was last scrolled to

function outline(box) {
  const margin = Math.min(box[2], box[3]) / 6;
  const [x, y, width, height] = [box[0] - margin, box[1] - margin, box[2] + 2 * margin, box[3] + 2 * margin];
  return `M${x} ${y}h${width}v${height}h${-width}z`;
}

export function showViewer(page, picture, { place, zoom, verdicts }) {
  const [width, height] = page.size;
  const [across, down] = turnedSize(page.size, page.turn);
  const scale = zoom * Math.min(room[0] / across, room[1] / down);
  setAttributes(scene, { viewBox: `${-across / 2} ${-down / 2} ${across} ${down}`, width: Math.floor(across * scale), height: Math.floor(down * scale) });
  setAttributes(byId("turned"), { transform: `rotate(${page.turn}) translate(${-width / 2} ${-height / 2})` });
  setAttributes(byId("scan"), { href: picture?.image.src ?? "", width, height });
  const cell = cellAt(page, place);
  const outlines = { unread: page.unread.map(({ box }) => box), doubts: doubtsOf(page, verdicts).map((doubt) => doubt.cell.ink), here: [cell.ink ?? cell.box] };
  for (const [id, boxes] of Object.entries(outlines)) setAttributes(byId(id), { d: boxes.filter(Boolean).map(outline).join("") });
  enableIf("zoom-out", zoom > 1);
  enableIf("zoom-in", zoom < MOST_ZOOM);
  if (place !== followed && zoom > 1 && cell.box) requestAnimationFrame(bringIntoView);
  followed = place;
}

function bringIntoView() {
  const [mark, view] = [byId("here"), frame].map((node) => node.getBoundingClientRect());
  if (mark.left >= view.left && mark.right <= view.right && mark.top >= view.top && mark.bottom <= view.bottom) return;
  frame.scrollBy((mark.left + mark.right - view.left - view.right) / 2, (mark.top + mark.bottom - view.top - view.bottom) / 2);
}

/** The point of the picture that is under `x` and `y` stays there. */
function zoomBy(factor, x, y) {
  const before = scene.getBoundingClientRect();
  update({ zoom: clamp(state.zoom * factor, 1, MOST_ZOOM) });
  const after = scene.getBoundingClientRect();
  const growth = after.width / before.width;
  frame.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
}

export function zoomOnCell(factor) {
  const { left, right, top, bottom } = frame.getBoundingClientRect();
  zoomBy(factor, (left + right) / 2, (top + bottom) / 2);
  if (byId("here").getAttribute("d")) bringIntoView();
}

function pickCell({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(byId("turned").getScreenCTM().inverse());
  const cells = cellsOf(currentPage());
  const under = (key) => cells.find(({ cell }) => cell[key] && holds(cell[key], [x, y]));
  const found = under("ink") ?? under("box");
  if (found) goTo(found.place);
}

export function setUpViewer() {
  let dragged = 0;
  let spread = null;
  new ResizeObserver(() => {
    room = [frame.offsetWidth, frame.offsetHeight];
    update({});
  }).observe(frame);
  frame.addEventListener("pointerdown", () => (dragged = 0));
  scene.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType !== "mouse" || buttons !== 1) return;
    dragged += Math.hypot(movementX, movementY);
    frame.scrollBy(-movementX, -movementY);
  });
  scene.addEventListener("click", (event) => dragged <= DRAG && pickCell(event));
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(Math.exp(-clamp(event.deltaY, -30, 30) / 100), event.clientX, event.clientY);
  }, { passive: false });
  frame.addEventListener("touchstart", () => (spread = null), { passive: true });
  frame.addEventListener("touchmove", (event) => {
    if (event.touches.length !== 2) return;
    event.preventDefault();
    const [a, b] = event.touches;
    const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (spread) zoomBy(now / spread, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
    spread = now;
  }, { passive: false });
}
