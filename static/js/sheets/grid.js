// The current page's grids. A key touches only the cells whose look it changes.
import { crop, turnedSize } from "../crops.js";
import { byId, element, redraw, setAttributes } from "../dom.js";
import { clamp, memoised } from "../state.js";
import { say } from "../text.js";
import { isDoubtful, isInvalid } from "./doubts.js";
import { columnName } from "./page.js";

const WORD_HEIGHT = 56;
const LINE = 3; // the height of a cell, in widths of a digit
const looks = new WeakMap(); // what each <td> shows

const wordPicture = memoised((box, picture, turn) => setAttributes(crop(picture, box, turn, WORD_HEIGHT, 0.1), { role: "img", "aria-label": say("cell_word") }));

export const gridName = (page, index) => (page.grids[index].isList ? say(index ? "outside_tables" : "numbers") : say("table", index + 1));

function sectionOf(page, { rows }, index) {
  const heading = (scope, name) => element("th", { scope }, name);
  const head = element("tr", {}, element("th"), rows[0].map((_, column) => heading("col", columnName(column))));
  const body = rows.map((cells, row) => element("tr", {}, heading("row", row + 1), cells.map(() => element("td"))));
  const table = element("table", { "aria-label": gridName(page, index) }, element("thead", {}, head), element("tbody", {}, body));
  return element("section", {}, element("h2", {}, page.hasNumbers ? gridName(page, index) : say("no_number")), table);
}

function paint(node, cell, text, verdicts, word) {
  const marks = { doubt: isDoubtful(cell, verdicts), invalid: isInvalid(cell, verdicts), changed: text !== cell.read, checked: cell.isChecked };
  const className = Object.keys(marks).filter((name) => marks[name]).join(" ");
  const content = word ?? text;
  const look = looks.get(node);
  if (look?.className !== className) node.className = className;
  if (look?.content !== content) node.replaceChildren(content);
  looks.set(node, { className, content });
}

/** Set widths spare the browser from measuring every cell after each key. */
function setWidths(table, rows, turn) {
  const wordWidth = ([width, height]) => Math.min(Math.ceil((LINE * width) / height), 16);
  const widthOf = (cell) => (cell.status === "word" ? wordWidth(turnedSize(cell.ink.slice(2), turn)) : cell.text.length + 4);
  const widths = [4, ...rows[0].map((_, column) => clamp(Math.max(...rows.map((cells) => widthOf(cells[column]))), 6, 32))];
  widths.forEach((width, column) => (table.rows[0].cells[column].style.width = `${width}ch`));
  table.style.width = `${widths.reduce((sum, width) => sum + width)}ch`;
}

const tables = () => [...byId("grids").querySelectorAll("table")];
const nodeAt = ({ grid, row, column }) => tables()[grid].rows[row + 1].cells[column + 1];

export function showGrids(page, picture, { place, draft, verdicts }) {
  const shape = page.grids.map(({ rows }) => [rows.length, rows[0].length]).join(" ");
  redraw(byId("grids"), [page.id, shape], () => page.grids.map((grid, index) => sectionOf(page, grid, index)));
  const current = nodeAt(place);
  tables().forEach((table, grid) => {
    const { rows } = page.grids[grid];
    setWidths(table, rows, page.turn);
    rows.forEach((cells, row) => {
      const nodes = table.rows[row + 1].cells;
      cells.forEach((cell, column) => {
        const typed = nodes[column + 1] === current ? draft : null;
        const word = cell.status === "word" && typed === null && picture ? wordPicture(cell.ink, picture, page.turn) : null;
        paint(nodes[column + 1], cell, typed ?? cell.text, verdicts, word);
      });
    });
  });
  const former = byId("grids").querySelector("[aria-current]");
  if (former === current) return;
  former?.removeAttribute("aria-current");
  current.setAttribute("aria-current", "true");
  requestAnimationFrame(() => current.scrollIntoView({ block: "nearest", inline: "nearest" }));
}

/** Calls `onPick` with the grid, row and column of a cell that is clicked. */
export function onCellClick(onPick) {
  byId("grids").addEventListener("click", ({ target }) => {
    const node = target.closest("td");
    if (node) onPick({ grid: tables().indexOf(node.closest("table")), row: node.parentNode.sectionRowIndex, column: node.cellIndex - 1 });
  });
}
