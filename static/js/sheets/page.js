// A page is a value that never changes: { id, file, number, size, turn, preview, unread, grids, hasNumbers }.
// Its grids are its tables and, last, one list of what stands outside them.
import { around, holds, middleOf, overlap } from "../crops.js";

/** `box` is a cell's place on the page and `ink` that of its writing. `read` is what the reader made of it. */
export const BLANK = { text: "", status: "empty", box: null, ink: null, read: "" };

export function pageOf(file, number, id, { reading, preview }) {
  const { width, height, turn } = reading.pages[0];
  const outside = new Set([...reading.numbers, ...reading.unread]);
  const tables = reading.tables.map(({ rows }) => ({ rows: rows.map((row) => row.map((cell) => cellOf(cell, takeInk(cell, outside)))) }));
  // Writing that may be a number is listed too, so that somebody looks at it.
  const listed = [...outside].filter(({ kind }) => !kind || kind === "unknown");
  const rows = listed.map(({ text = "", status = "uncertain", ...rest }) => [cellOf({ text, status, ...rest }, rest.box)]);
  const list = { isList: true, rows: rows.length ? rows : [[BLANK]] };
  return { id, file: file.name, number, size: [width, height], turn, preview, unread: reading.unread, grids: [...tables, list], hasNumbers: tables.length + rows.length > 0 };
}

const cellOf = ({ text, status, confidence, box }, ink) => ({ text, status, confidence, box, ink, read: text });

/** Removes a cell's writing from `outside`, and gives the box around it. */
function takeInk({ text, status, box }, outside) {
  if (status === "empty") return null;
  const isInside = (item) => holds(box, middleOf(item.box));
  const offset = (item) => Math.hypot(...middleOf(item.box).map((value, axis) => value - middleOf(box)[axis]));
  // On a tilted page the boxes of neighbouring cells overlap, and writing may stray over a rule. So the text decides.
  const numbers = [...outside].filter((item) => !item.kind && text.includes(item.text) && overlap(box, item.box));
  const same = numbers.filter((item) => item.text === text).sort((a, b) => offset(a) - offset(b))[0];
  const unread = [...outside].filter((item) => item.kind && (!text || (item.kind === "unknown" && status === "uncertain")) && isInside(item));
  const taken = [...(same ? [same] : numbers.filter(isInside)), ...unread];
  for (const item of taken) outside.delete(item);
  return taken.length ? around(taken.map((item) => item.box)) : box;
}

export const cellAt = (page, { grid, row, column }) => page.grids[grid].rows[row][column];

/** Each cell with its place, in reading order. */
export const cellsOf = (page) =>
  page.grids.flatMap(({ rows }, grid) => rows.flatMap((cells, row) => cells.map((cell, column) => ({ cell, place: { page: page.id, grid, row, column } }))));

/** As a spreadsheet names it: A to Z, then AA. */
export const columnName = (column) => (column < 26 ? "" : columnName(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
