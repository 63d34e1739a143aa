// The current cell's ink and the one field that edits it. The keys of the whole view work from that field.
import { crop } from "../crops.js";
import { byId, enableIf, percent, redraw, setAttributes, setText, setValue, showIf } from "../dom.js";
import { say, tidy } from "../text.js";
import { isDoubtful, verdictOf } from "./doubts.js";
import { gridName } from "./grid.js";
import { cellAt, columnName } from "./page.js";
import { accept, change, currentCell, currentPage, doubtCount, goToNextDoubt, move, state, turnPage, type, unfinishedFiles, update } from "./work.js";

const INK_HEIGHT = 240;
const INK_MARGIN = 0.45; // wide enough to show a sign or a digit that the reader left out
const field = byId("value");
let selectedAt = null; // the place whose text was last selected

function describe(cell, verdicts) {
  const verdict = verdictOf(cell, verdicts);
  if (verdict && !verdict.valid) return verdict.reason;
  if (cell.status === "uncertain") return cell.text ? say("cell_uncertain", percent(cell.confidence, 0)) : say("cell_unread");
  if (cell.text !== cell.read && cell.read) return say("cell_changed", cell.read);
  if (cell.isChecked) return say("cell_checked");
  return verdict?.reason ?? (cell.status === "ok" ? say("sure", percent(cell.confidence)) : say(`cell_${cell.status}`));
}

export function showDock(page, picture, { place, draft, verdicts, hasKeypad }) {
  const cell = cellAt(page, place);
  const box = cell.ink ?? cell.box;
  redraw(byId("ink"), [box, picture, page.turn], () => [box && picture && crop(picture, box, page.turn, INK_HEIGHT, INK_MARGIN)]);
  setText(byId("address"), `${gridName(page, place.grid)} · ${columnName(place.column)}${place.row + 1}`);
  setText(byId("about"), describe(cell, verdicts));
  byId("dock").classList.toggle("doubt", isDoubtful(cell, verdicts));
  const count = doubtCount();
  setText(byId("left"), count ? say("left", count) : say(unfinishedFiles().length ? "none_left_yet" : "none_left"));
  byId("left").className = count ? "doubt" : "good";
  const isDone = !count && !unfinishedFiles().length;
  enableIf("next", count);
  showIf("next", !isDone);
  showIf("download-here", isDone);
  showIf("keypad", hasKeypad);
  setAttributes(field, { inputmode: hasKeypad ? "none" : "text" });

  // The text of a cell is selected on arrival, so that typing replaces it.
  const isFresh = draft === null && (selectedAt !== place || field.value !== cell.text);
  setValue(field, draft ?? cell.text);
  if (isFresh) field.setSelectionRange(0, field.value.length);
  selectedAt = draft === null ? place : null;
}

export const focusField = () => field.focus({ preventScroll: true });

const isUntouched = () => state.draft === null && field.selectionEnd - field.selectionStart === field.value.length;

function actionFor({ key, shiftKey, repeat }) {
  const always = {
    // A held key would accept cells that nobody has seen.
    Enter: () => repeat || (shiftKey ? move(-1, 0) : accept()),
    Tab: !shiftKey && doubtCount() > 0 && goToNextDoubt,
    Escape: () => (state.draft === null ? byId("download").focus() : update({ draft: null })),
    F2: () => field.setSelectionRange(field.value.length, field.value.length),
    ArrowUp: () => move(-1, 0),
    ArrowDown: () => move(1, 0),
    PageUp: () => turnPage(-1),
    PageDown: () => turnPage(1),
  };
  const onArrival = { ArrowLeft: () => move(0, -1), ArrowRight: () => move(0, 1), Delete: () => type(""), Backspace: () => type("") };
  return always[key] || (isUntouched() && onArrival[key]);
}

function onKey(event) {
  // While Chinese is being composed, the keys belong to the input method. Safari says so only by the code 229.
  if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

/** Cells from a spreadsheet fill the grid from the current one on. */
function onPaste(event) {
  const pasted = event.clipboardData.getData("text/plain").replace(/[\r\n]+$/, "");
  if (!/[\t\n]/.test(pasted)) return;
  event.preventDefault();
  const lines = pasted.split("\n").map((line) => line.split("\t").map(tidy));
  change("paste", { texts: currentPage().grids[state.place.grid].isList ? lines.flat().map((text) => [text]) : lines });
}

function onKeypad({ target }) {
  if (target.name === "sign") field.setRangeText(target.value, field.selectionStart, field.selectionEnd, "end");
  else if (target.name !== "erase") return;
  else if (isUntouched()) field.value = currentCell().text.slice(0, -1);
  else field.setRangeText("", Math.max(Math.min(field.selectionStart, field.selectionEnd - 1), 0), field.selectionEnd, "end");
  type(field.value);
}

function useKeyboard() {
  field.blur(); // a phone looks at `inputmode` only when a field gains the focus
  update({ hasKeypad: false });
  field.focus();
  field.addEventListener("blur", () => update({ hasKeypad: true }), { once: true });
}

export function setUpDock() {
  field.addEventListener("keydown", onKey);
  field.addEventListener("paste", onPaste);
  field.addEventListener("input", () => type(field.value));
  byId("keypad").addEventListener("click", onKeypad);
  byId("letters").addEventListener("click", useKeyboard);
}
