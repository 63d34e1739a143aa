import { clamp, last } from "../state.js";

export const WIDTH = 500;
export const HEIGHT = 400;
const PEN = 13;
const STILL = 8; // a contact that stays within so many units is a tap, or a resting hand
const SLIP = 5; // units by which a tap may move and still be one dot
const PALM = 60; // pixels across
const LONGEST_TAP = 500; // milliseconds
const PEN_NEARBY = 700; // milliseconds after a pen was last seen

/** Shows strokes, in units that ignore the screen, and reports new ones. */
export class Pad {
  #strokes = [];
  #contacts = new Map(); // by pointer: { points, since, isTouch }
  #writer = null; // the contact that is drawing
  #penSeen = -Infinity;

  /** `onWriting(points)` runs as a stroke grows, and with null if it is dropped. `onStroke(points)` ends it. */
  constructor(canvas, { onWriting, onStroke }) {
    Object.assign(this, { canvas, onWriting, onStroke });
    canvas.addEventListener("pointerdown", (event) => this.#begin(event));
    canvas.addEventListener("pointermove", (event) => this.#extend(event));
    for (const type of ["pointerup", "pointercancel"]) canvas.addEventListener(type, (event) => this.#end(event));
    new ResizeObserver(() => this.#paint()).observe(canvas);
    // Zooming changes the pixel ratio, though not always the canvas's size.
    for (const type of ["resize", "themechange"]) addEventListener(type, () => this.#paint());
  }

  show(strokes) {
    if (strokes === this.#strokes) return;
    this.#strokes = strokes;
    this.#writer = null;
    this.#contacts.clear();
    this.#paint();
  }

  #paint() {
    const { canvas } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    pen.setTransform(width / WIDTH, 0, 0, height / HEIGHT, 0, 0);
    pen.clearRect(0, 0, WIDTH, HEIGHT);
    const { color } = getComputedStyle(canvas);
    Object.assign(pen, { lineWidth: PEN, lineCap: "round", lineJoin: "round", strokeStyle: color });
    pen.beginPath();
    for (const stroke of this.#writer ? [...this.#strokes, this.#writer.points] : this.#strokes) {
      pen.moveTo(stroke[0][0] - 0.01, stroke[0][1]); // so that a tap leaves a dot
      for (const point of stroke) pen.lineTo(...point);
    }
    pen.stroke();
  }

  #place(event) {
    const box = this.canvas.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * WIDTH;
    const y = ((event.clientY - box.top) / box.height) * HEIGHT;
    // What leaves the pad cannot be seen, so it must not stretch the drawing either.
    return [clamp(x, 0, WIDTH), clamp(y, 0, HEIGHT)].map((value) => Math.round(value));
  }

  #begin(event) {
    const isTouch = event.pointerType === "touch";
    const isHand = isTouch && (Math.max(event.width, event.height) > PALM || event.timeStamp - this.#penSeen < PEN_NEARBY);
    if (isHand || event.button !== 0) return;
    event.preventDefault();
    this.canvas.setPointerCapture(event.pointerId);
    const contact = { points: [this.#place(event)], since: event.timeStamp, isTouch };
    // A pen or a mouse writes at once, and what was touching the pad is the hand that holds it.
    if (!isTouch) this.#contacts.clear();
    this.#contacts.set(event.pointerId, contact);
    if (!isTouch) this.#write(contact);
  }

  #extend(event) {
    if (event.pointerType === "pen") this.#penSeen = event.timeStamp;
    const contact = this.#contacts.get(event.pointerId);
    if (!contact) return;
    const { points } = contact;
    const between = event.getCoalescedEvents?.() ?? []; // exists only in secure contexts
    for (const point of (between.length ? between : [event]).map((each) => this.#place(each))) {
      if (distance(point, last(points)) >= 2) points.push(point);
    }
    const takesOver = !this.#writer && distance(points[0], last(points)) > STILL;
    if (takesOver || contact === this.#writer) this.#write(contact);
  }

  #write(contact) {
    this.#writer = contact;
    this.#paint();
    this.onWriting(contact.points);
  }

  #end(event) {
    const contact = this.#contacts.get(event.pointerId);
    this.#contacts.delete(event.pointerId);
    const isTap = contact && !this.#writer && event.timeStamp - contact.since < LONGEST_TAP;
    if (!isTap && contact !== this.#writer) return;
    this.#writer = null;
    // The system cancels a touch that it takes for a palm.
    if (event.type === "pointerup" || !contact.isTouch) return this.onStroke(steadied(contact.points));
    this.#paint();
    this.onWriting(null);
  }
}

/** The networks ignore size, so the slip of a tap would be enlarged into a 1. */
const steadied = (points) => (points.every((point) => distance(point, points[0]) <= SLIP) ? points.slice(0, 1) : points);

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
