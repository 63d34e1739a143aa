// What the operator does to corrections. The grid changes at once, and the server is told in the same order.
import { last } from "../state.js";
import { isNumber, tidy } from "../text.js";
import { api } from "./api.js";
import { dropPendingReplies, load } from "./loading.js";
import { state, update } from "./state.js";

let queue = Promise.resolve();
let unsent = 0;

export const isSending = () => unsent > 0;

export const shownState = () => state.address.shown ?? "pending";

/** An action is about the selection or, without one, the current tile. */
export const targets = () => state.tiles.filter(({ id }) => (state.selected.length ? state.selected.includes(id) : id === state.current));

/** If this fails, the next poll brings the listing. */
export function reloadListing() {
  update({ isListingStale: true });
  load();
}

function tell(wish) {
  dropPendingReplies();
  unsent += 1;
  queue = queue.then(async () => {
    await api("POST", "/corrections/review", wish).catch((error) => update({ problem: `That was not saved. ${error.message}` }));
    unsent -= 1;
    if (!unsent) reloadListing(); // which also puts right whatever failed
  });
}

function act(action, changeTiles, label) {
  const ids = targets().map(({ id }) => id);
  if (!ids.length) throw { message: "Select some corrections first." };
  const tiles = changeTiles(ids);
  const onward = state.tiles.slice(state.tiles.findIndex(({ id }) => id === state.current));
  const current = (onward.find(({ id }) => tiles.some((tile) => tile.id === id)) ?? last(tiles))?.id ?? null;
  update({ tiles, current, selected: [], deletions: action === "delete" ? [...state.deletions, ids] : state.deletions });
  tell({ action, ids, label });
}

const leaving = (ids) => state.tiles.filter(({ id }) => !ids.includes(id));

export const approve = () => shownState() === "pending" && act("approve", leaving);

export const remove = () => act("delete", leaving);

/** A label of null means "not a digit". */
export function relabel(typed) {
  const label = typed === null ? null : tidy(typed);
  if (label !== null && !isNumber(label)) throw { message: "A label is a digit, or a number such as 3.14." };
  if (label === null && targets().some(({ number }) => number)) throw { message: "A number needs a text. Delete it if it is no number." };
  act("relabel", (ids) => state.tiles.map((tile) => (ids.includes(tile.id) ? { ...tile, label } : tile)), label);
}

export function undoDeletion() {
  const ids = last(state.deletions);
  if (!ids) return;
  update({ deletions: state.deletions.slice(0, -1) });
  tell({ action: "restore", ids });
}

export function toggle(id) {
  update({ current: id, selected: state.selected.includes(id) ? state.selected.filter((each) => each !== id) : [...state.selected, id] });
}

export const selectAll = () => update({ selected: state.selected.length < state.tiles.length ? state.tiles.map(({ id }) => id) : [] });
