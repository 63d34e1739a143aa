export const WIDTH = 500;
export const HEIGHT = 400;
const PEN = 13;

/** The strokes are the drawing, in units that ignore the screen. The canvas only shows them. */
export class Pad {
  strokes = [];
  #pointer = null;

  /** `onChange(isFinal)` runs as the drawing grows, and when the pen lifts. */
  constructor(canvas, onChange) {
    this.canvas = canvas;
    this.onChange = onChange;
    canvas.addEventListener("pointerdown", (event) => this.#begin(event));
    canvas.addEventListener("pointermove", (event) => this.#extend(event));
    for (const type of ["pointerup", "pointercancel"]) canvas.addEventListener(type, (event) => this.#end(event));
    new ResizeObserver(() => this.paint()).observe(canvas);
    // Zooming changes the pixel ratio, though not always the canvas's size.
    addEventListener("resize", () => this.paint());
  }

  replace(strokes) {
    this.strokes = strokes;
    this.#pointer = null;
    this.paint();
  }

  paint() {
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
    for (const stroke of this.strokes) {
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
    return [Math.min(Math.max(x, 0), WIDTH), Math.min(Math.max(y, 0), HEIGHT)].map((value) => Math.round(value));
  }

  #begin(event) {
    if (this.#pointer !== null || event.button !== 0) return;
    event.preventDefault();
    this.#pointer = event.pointerId;
    this.canvas.setPointerCapture(event.pointerId);
    this.strokes.push([this.#place(event)]);
    this.paint();
    this.onChange(false);
  }

  #extend(event) {
    if (event.pointerId !== this.#pointer) return;
    const stroke = this.strokes.at(-1);
    const between = event.getCoalescedEvents?.() ?? []; // exists only in secure contexts
    for (const point of (between.length ? between : [event]).map((each) => this.#place(each))) {
      const [x, y] = stroke.at(-1);
      if (Math.hypot(point[0] - x, point[1] - y) >= 2) stroke.push(point);
    }
    this.paint();
    this.onChange(false);
  }

  #end(event) {
    if (event.pointerId !== this.#pointer) return;
    this.#pointer = null;
    this.onChange(true);
  }
}
