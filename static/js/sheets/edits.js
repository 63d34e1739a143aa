// The document is its pages as they were read, and a list of steps: { kind, place, ... }.
// Undo drops the last step, and a reload plays them all again.
import { BLANK } from "./page.js";

const replaced = (items, index, change) => items.map((item, each) => (each === index ? change(item) : item));
const inserted = (items, index, item) => [...items.slice(0, index), item, ...items.slice(index)];
const without = (items, index) => items.filter((_, each) => each !== index);
const blankLike = (cells) => cells.map(({ format }) => ({ ...BLANK, format }));

const typedOver = (cell, text) => ({ ...cell, text, status: text ? "ok" : "empty", isChecked: true, isWaived: false });

const onRows = (change) => (page, step) => ({
  ...page,
  grids: replaced(page.grids, step.place.grid, (grid) => ({ ...grid, rows: change(grid.rows, step.place, step) })),
});

const onCell = (change) => onRows((rows, { row, column }, step) => replaced(rows, row, (cells) => replaced(cells, column, (cell) => change(cell, step))));

function paste(rows, { row, column }, { texts }) {
  const width = Math.max(rows[0].length, ...texts.map((line) => column + line.length));
  return Array.from({ length: Math.max(rows.length, row + texts.length) }, (_, down) => {
    const cells = rows[down] ?? blankLike(rows[0]);
    return Array.from({ length: width }, (_, across) => {
      const [cell, text] = [cells[across] ?? BLANK, texts[down - row]?.[across - column]];
      return text === undefined ? cell : typedOver(cell, text);
    });
  });
}

const EDITS = {
  type: onCell((cell, { text }) => typedOver(cell, text)),
  // A cell that is accepted against its format's verdict is no longer counted as doubtful.
  accept: onCell((cell, { isWaived }) => ({ ...typedOver(cell, cell.text), isWaived })),
  paste: onRows(paste),
  format: onRows((rows, { column }, { format }) => rows.map((cells) => replaced(cells, column, (cell) => ({ ...cell, format, isWaived: false })))),
  addRow: onRows((rows, { row }, { offset }) => inserted(rows, row + offset, blankLike(rows[row]))),
  removeRow: onRows((rows, { row }) => (rows.length > 1 ? without(rows, row) : [blankLike(rows[0])])),
  addColumn: onRows((rows, { column }, { offset }) => rows.map((cells) => inserted(cells, column + offset, BLANK))),
  removeColumn: onRows((rows, { column }) => rows.map((cells) => (cells.length > 1 ? without(cells, column) : [BLANK]))),
  turn: (page) => ({ ...page, turn: (page.turn + 90) % 360 }),
  removePage: (page) => ({ ...page, isRemoved: true }),
};

export const edited = (page, step) => EDITS[step.kind](page, step);

export const replayed = (page, steps) => steps.filter(({ place }) => place.page === page.id).reduce(edited, page);
