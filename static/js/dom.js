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

/** Never rounds a doubt up to 100%. */
export function percent(share, decimals = 1) {
  const steps = 10 ** (decimals + 2);
  const rounded = Math.min(Math.round(share * steps), share < 1 ? steps - 1 : steps);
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

export function showProblem(node, message) {
  node.textContent = message ?? "";
  node.hidden = !message;
}
