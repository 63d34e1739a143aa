export const byId = (id) => document.getElementById(id);

/** Strings among the children become text nodes, so nothing is ever read as HTML. */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.flat().filter((child) => child !== null && child !== false));
  return node;
}

export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
  return node;
}

/** Leaves equal text alone, since a screen reader would announce it again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Leaves an equal value alone, since setting it moves the caret. */
export function setValue(field, value) {
  if (field.value !== value) field.value = value;
}

export function showIf(id, isShown) {
  byId(id).toggleAttribute("hidden", !isShown);
}

export function enableIf(id, isEnabled) {
  byId(id).toggleAttribute("disabled", !isEnabled);
}

export function showProblem(node, message) {
  setText(node, message ?? "");
  node.toggleAttribute("hidden", !message);
}

/** Shows { text, isBad }, or nothing for null. */
export function showNotice(node, notice) {
  setText(node, notice?.text ?? "");
  node.classList.toggle("bad", Boolean(notice?.isBad));
}

/** For a click whose double would act on something else. */
export const once = (action) => (event) => (event.detail < 2 ? action() : undefined);

const drawnFrom = new WeakMap();

/** Fills a node anew only when one of `sources` is another, so that focus and scrolling stay. */
export function redraw(node, sources, draw) {
  const drawn = drawnFrom.get(node);
  if (drawn?.length === sources.length && sources.every((source, index) => source === drawn[index])) return;
  drawnFrom.set(node, sources);
  node.replaceChildren(...draw().filter(Boolean));
}

/** Never rounds a doubt up to 100%. */
export function percent(share, decimals = 1) {
  const steps = 10 ** (decimals + 2);
  const rounded = Math.min(Math.round(share * steps), steps - 1);
  return `${((100 * rounded) / steps).toFixed(decimals)}%`;
}

/** Paints rows of numbers, one pixel each, in a colour that reads on light and on dark. */
export function paintRows(canvas, rows, peak, colourAt = () => [84, 112, 240]) {
  canvas.height = rows.length;
  canvas.width = rows[0].length;
  const image = new ImageData(canvas.width, canvas.height);
  rows.flat().forEach((value, index) => {
    image.data.set([...colourAt(value, index), (255 * Math.abs(value)) / (peak || 1)], 4 * index);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export function inRows(values, width) {
  return Array.from({ length: values.length / width }, (_, row) => values.slice(row * width, (row + 1) * width));
}
