// The checking view's state, and the edits and moves that change it.
import { judge } from "../formats.js";
import { clamp, createState, last } from "../state.js";
import { explain, say, tidy } from "../text.js";
import { doubtsOf, isDoubtful, isInvalid, nextDoubt, unjudgedOf } from "./doubts.js";
import { edited, replayed } from "./edits.js";
import { cellAt } from "./page.js";
import { EMPTY_JOURNAL, pageId } from "./shelf.js";

export const EMPTY = {
  journal: EMPTY_JOURNAL,
  originals: new Map(), // the pages as they were read, by id
  pages: [], // what the journal's steps make of them
  place: null, // { page, grid, row, column }, whenever there is a page
  draft: null, // what is being typed over the cell at `place`
  wanted: null, // the id of a page to go to once it is read
  failures: new Map(), // errors, by the id of their file
  hasLostPages: false, // the browser has cleared some from its storage
  notice: null, // { text, isBad, retry }
};

export const { state, update, onChange } = createState({
  ...EMPTY,
  isRestored: false,
  isUnsaved: false,
  verdicts: new Map(),
  picture: null, // { page, image, scale }
  zoom: 1,
  isBusy: false, // with a download or with corrections
  hasKeypad: matchMedia("(pointer: coarse)").matches,
});

export const currentPage = () => state.pages.find(({ id }) => id === state.place?.page);

export const currentCell = () => cellAt(currentPage(), state.place);

export const currentPicture = () => (state.picture?.page === state.place.page ? state.picture : null);

export const doubtCount = () => state.pages.reduce((sum, page) => sum + doubtsOf(page, state.verdicts).length, 0);

export const unfinishedFiles = () => state.journal.files.filter(({ read, pages }) => read !== pages);

const startOf = (page) => doubtsOf(page, state.verdicts)[0]?.place ?? { page: page.id, grid: 0, row: 0, column: 0 };

/** The nearest place that exists. */
function within(pages, place) {
  const page = pages.find(({ id }) => id === place?.page);
  if (!page) return pages.length ? startOf(pages[0]) : null;
  const grid = clamp(place.grid, 0, page.grids.length - 1);
  const { rows } = page.grids[grid];
  const [row, column] = [clamp(place.row, 0, rows.length - 1), clamp(place.column, 0, rows[0].length - 1)];
  // The views take another object for a move.
  return grid === place.grid && row === place.row && column === place.column ? place : { page: page.id, grid, row, column };
}

/** Takes on another journal or more originals. Only pages that `isStale` names are worked out anew. */
export function rebuild(changes, isStale = () => true) {
  const { journal, originals, place, wanted } = { ...state, ...changes };
  const kept = new Map(state.pages.filter(({ id }) => !isStale(id)).map((page) => [page.id, page]));
  const ids = journal.files.flatMap((file) => Array.from({ length: file.read }, (_, index) => pageId(file, index + 1)));
  const all = ids.filter((id) => originals.has(id)).map((id) => kept.get(id) ?? replayed(originals.get(id), journal.steps));
  const pages = all.filter((page) => !page.isRemoved);
  const arrived = pages.find(({ id }) => id === wanted);
  update({ ...changes, pages, place: arrived ? startOf(arrived) : within(pages, place), wanted: arrived ? null : wanted });
  checkFormats();
}

/** Does something to the current page, and notes it in the journal. */
function record(kind, details = {}, then = state.place) {
  const { journal, place } = state;
  const step = { kind, place, ...details };
  const pages = state.pages.map((page) => (page.id === place.page ? edited(page, step) : page)).filter((page) => !page.isRemoved);
  update({ journal: { ...journal, steps: [...journal.steps, step], undone: [] }, pages, place: within(pages, then), draft: null, wanted: null, notice: null });
  checkFormats();
}

/** Puts what was typed into its cell. Every other action starts with this, so nothing typed is lost. */
export function settle() {
  if (state.draft === null) return;
  const [cell, text] = [currentCell(), tidy(state.draft)];
  if (text === cell.text && ["ok", "empty"].includes(cell.status)) update({ draft: null });
  else record("type", { text });
}

export function change(kind, details, then) {
  settle();
  record(kind, details, then);
}

export const type = (draft) => update({ draft, wanted: null });

export function goTo(place) {
  settle();
  update({ place: within(state.pages, { ...place }), wanted: null });
}

/** Past the top or the bottom of a grid lies its neighbour. */
export function move(down, across) {
  const { grid, row, column } = state.place;
  const { grids } = currentPage();
  const isLeaving = !grids[grid].rows[row + down] && grids[grid + down];
  const target = isLeaving ? { grid: grid + down, row: down > 0 ? 0 : Infinity } : { row: row + down, column: column + across };
  goTo({ ...state.place, ...target });
}

export const goToPage = (index) => state.pages[index] && goTo(startOf(state.pages[index]));

export const turnPage = (step) => goToPage(state.pages.indexOf(currentPage()) + step);

export function goToNextDoubt() {
  settle();
  goTo(nextDoubt(state.pages, state.verdicts, state.place) ?? state.place);
}

/** Goes on to the next doubt. After typing in a cell that was not in doubt, it goes down as a spreadsheet does. */
export function accept() {
  const [cell, { draft, verdicts }] = [currentCell(), state];
  const wasDoubtful = isDoubtful(cell, verdicts);
  if (wasDoubtful && tidy(draft ?? cell.text) === cell.text) record("accept", { isWaived: isInvalid(cell, verdicts) });
  if (wasDoubtful || (draft === null && doubtCount())) goToNextDoubt();
  else move(1, 0);
}

export function removePage() {
  const index = state.pages.indexOf(currentPage());
  const neighbour = state.pages[index + 1] ?? state.pages[index - 1];
  change("removePage", {}, neighbour && startOf(neighbour));
  update({ notice: { text: say("page_removed") } });
}

function travel(step, steps, undone) {
  rebuild({ journal: { ...state.journal, steps, undone }, place: step.place, draft: null, notice: null }, (id) => id === step.place.page);
}

export function undo() {
  settle();
  const { steps, undone } = state.journal;
  if (steps.length) travel(last(steps), steps.slice(0, -1), [...undone, last(steps)]);
}

export function redo() {
  settle();
  const { steps, undone } = state.journal;
  if (undone.length) travel(last(undone), [...steps, last(undone)], undone.slice(0, -1));
}

/** Gets the verdicts that are still missing, and rejects if it cannot. */
export async function judgeCells() {
  const unjudged = state.pages.flatMap((page) => unjudgedOf(page, state.verdicts));
  if (!unjudged.length) return;
  const found = await judge(unjudged);
  update({ verdicts: new Map([...state.verdicts, ...found]) });
}

function checkFormats() {
  judgeCells().catch((error) => update({ notice: { text: say("not_judged", explain(error)), isBad: true, retry: checkFormats } }));
}
