import { verdictOn } from "../formats.js";
import { memoised } from "../state.js";
import { cellsOf } from "./page.js";

/** A heading or an empty cell is not held to its column's format. */
const isJudged = (cell) => Boolean(cell.format) && /\d/.test(cell.text);

export const verdictOf = (cell, verdicts) => (isJudged(cell) ? verdictOn(verdicts, cell) : undefined);

export const isInvalid = (cell, verdicts) => verdictOf(cell, verdicts)?.valid === false;

export const isDoubtful = (cell, verdicts) => cell.status === "uncertain" || (!cell.isWaived && isInvalid(cell, verdicts));

const listed = memoised(cellsOf);

export const doubtsOf = memoised((page, verdicts) => listed(page).filter(({ cell }) => isDoubtful(cell, verdicts)));

export const unjudgedOf = memoised((page, verdicts) => listed(page).map(({ cell }) => cell).filter((cell) => isJudged(cell) && !verdictOn(verdicts, cell)));

/** The place of the first doubt after `place`, going round to the start. */
export function nextDoubt(pages, verdicts, place) {
  const order = new Map(pages.map(({ id }, index) => [id, index]));
  const isLater = ({ page, grid, row, column }) => (order.get(page) - order.get(place.page) || grid - place.grid || row - place.row || column - place.column) > 0;
  const places = pages.flatMap((page) => doubtsOf(page, verdicts).map((doubt) => doubt.place));
  return places.find(isLater) ?? places[0];
}
