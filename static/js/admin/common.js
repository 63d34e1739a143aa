import { byId, element, inRows, paintRows, showProblem } from "../dom.js";
import { send } from "../http.js";

export const CSRF = { "X-CSRF-Token": document.querySelector("[name=csrf-token]").content };

export async function api(method, path, body) {
  try {
    return await send(method, `/admin/api${path}`, body, CSRF);
  } catch (error) {
    if (error.code === "unauthorized") location.reload();
    throw error;
  }
}

/** Wraps what the operator sets off, so that a failure shows at the top of the page. */
export const reporting = (action) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  try {
    showProblem(byId("problem"), null);
    await action(event);
  } catch (error) {
    showProblem(byId("problem"), error.message);
  }
};

export const when = (seconds) => new Date(1000 * seconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const score = (share) => `${(100 * share).toFixed(2)}%`;

export const options = (values) => values.map((value) => new Option(value.replaceAll("_", " "), value));

export function thumbnail(base64) {
  const values = Array.from(atob(base64), (character) => character.charCodeAt(0));
  return paintRows(element("canvas", { className: "pixels" }), inRows(values, 28), 255);
}

/** Redraws only what has changed, so that polling does not take the focus away. */
export function redraw(node, data, draw) {
  const key = JSON.stringify(data);
  if (node.drawnFrom !== key) node.replaceChildren(...draw());
  node.drawnFrom = key;
}

/** Pages through a listing by the last id of the page before. */
export class Pager {
  #starts = [];
  #last = null;

  constructor(name, refresh) {
    [this.newer, this.older] = byId(`${name}-pager`).children;
    this.newer.onclick = reporting(() => (this.#starts.pop(), refresh()));
    this.older.onclick = reporting(() => (this.#starts.push(this.#last), refresh()));
  }

  get query() {
    return this.#starts.length ? `before=${this.#starts.at(-1)}` : "";
  }

  reset() {
    this.#starts = [];
  }

  update(last, more) {
    this.#last = last;
    this.newer.hidden = !this.#starts.length;
    this.older.hidden = !more;
  }
}
