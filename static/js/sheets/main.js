import { acceptFiles } from "../choosing.js";
import { byId, enableIf, once, redraw, setText, setValue, showIf, showNotice, showProblem } from "../dom.js";
import { say } from "../text.js";
import { focusField, setUpDock, showDock } from "./dock.js";
import { addFiles, openDocument, startOver } from "./files.js";
import { onCellClick, showGrids } from "./grid.js";
import { showProgress, stopReading } from "./progress.js";
import { copyGrid, downloadAs, lessonsOf, teach } from "./results.js";
import { setUpViewer, showViewer, zoomOnCell } from "./viewer.js";
import * as actions from "./work.js";
import { change, currentCell, currentPage, currentPicture, onChange, state, update } from "./work.js";

const DOUBLE_CLICK = 300; // milliseconds
const NOTICE_LASTS = 8000;
let acceptedAt = 0;
let isPointing = false; // rather than using the keyboard
let fading = null; // the notice that is due to go

function render() {
  const { journal, pages, draft, notice, isRestored, isUnsaved, hasLostPages } = state;
  const page = currentPage();
  const isOpening = page && byId("desk").hidden;
  showIf("welcome", isRestored && !page);
  showIf("toolbar", page || journal.steps.length || hasLostPages);
  for (const id of ["desk", "paging", "results", "closing"]) showIf(id, page);
  showProgress(state);
  showProblem(byId("storage"), hasLostPages ? say("lost_pages") : isUnsaved ? say("unsaved") : null);
  showNotice(byId("notice"), notice);
  showIf("retry", notice?.retry);
  fade(notice);
  enableIf("undo", journal.steps.length || draft !== null);
  enableIf("redo", journal.undone.length && draft === null);
  if (!page) return;

  showTools(page, pages);
  for (const show of [showViewer, showGrids, showDock]) show(page, currentPicture(), state);
  if (isOpening) focusField();
}

/** Bad news stays until the next edit. */
function fade(notice) {
  if (!notice || notice === fading || notice.isBad || state.isBusy) return;
  fading = notice;
  setTimeout(() => state.notice === notice && update({ notice: null }), NOTICE_LASTS);
}

function showTools(page, pages) {
  const index = pages.indexOf(page);
  redraw(byId("page"), pages.map(({ id }) => id), () => pages.map(({ file }, each) => new Option(say("page_name", each + 1, pages.length, file), each)));
  setValue(byId("page"), String(index));
  enableIf("previous-page", index > 0);
  enableIf("next-page", index < pages.length - 1);
  for (const id of ["column-before", "column-after", "remove-column"]) enableIf(id, !page.grids[state.place.grid].isList);
  setValue(byId("format"), currentCell().format ?? "");
  const lessons = pages.reduce((sum, each) => sum + lessonsOf(each, state.journal.taught).length, 0);
  setText(byId("teach"), say("teach", lessons));
  enableIf("teach", lessons && !state.isBusy);
}

/** The second half of a double click would accept a cell that nobody has seen. */
function acceptByClick({ detail, timeStamp }) {
  if (detail < 2 || timeStamp - acceptedAt > DOUBLE_CLICK) actions.accept();
  acceptedAt = timeStamp;
}

function add(kind, axis, offset) {
  change(kind, { offset }, { ...state.place, [axis]: state.place[axis] + offset });
}

function retry() {
  const { notice } = state;
  update({ notice: null });
  notice.retry();
}

const CLICKS = {
  accept: acceptByClick,
  next: actions.goToNextDoubt,
  undo: actions.undo,
  "undo-here": actions.undo,
  redo: actions.redo,
  "previous-page": () => actions.turnPage(-1),
  "next-page": () => actions.turnPage(1),
  "zoom-in": () => zoomOnCell(1.5),
  "zoom-out": () => zoomOnCell(1 / 1.5),
  turn: () => change("turn"),
  "remove-page": once(actions.removePage),
  "row-before": () => add("addRow", "row", 0),
  "row-after": () => add("addRow", "row", 1),
  "remove-row": () => change("removeRow"),
  "column-before": () => add("addColumn", "column", 0),
  "column-after": () => add("addColumn", "column", 1),
  "remove-column": () => change("removeColumn"),
  copy: copyGrid,
  download: once(() => downloadAs("xlsx")),
  "download-here": once(() => downloadAs("xlsx")),
  "download-csv": once(() => downloadAs("csv")),
  teach,
  retry,
  stop: () => stopReading(state),
  "start-over": () => confirm(say("start_over_question")) && startOver(),
};

function onKey(event) {
  isPointing = false;
  // The focus falls to the body when the button that has it is disabled.
  if (event.target === document.body && state.place && event.key !== "Tab") focusField();
  const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
  const travel = isCommand && { z: event.shiftKey ? actions.redo : actions.undo, y: actions.redo }[event.key.toLowerCase()];
  if (!travel) return;
  event.preventDefault();
  travel();
}

/** A click on the desk leaves the keys with the field, where they edit the current cell. */
function keepFocus(event) {
  isPointing = true;
  if (!state.place || event.target.closest("select, label, input, a")) return;
  event.preventDefault();
  if (!state.hasKeypad) focusField();
}

for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
for (const id of ["desk", "toolbar"]) byId(id).addEventListener("mousedown", keepFocus);
byId("page").addEventListener("change", ({ target }) => actions.goToPage(Number(target.value)));
byId("format").addEventListener("change", ({ target }) => change("format", { format: target.value }));
for (const id of ["page", "format"]) byId(id).addEventListener("change", () => isPointing && !state.hasKeypad && focusField());
onCellClick((place) => actions.goTo({ ...state.place, ...place }));
addEventListener("keydown", onKey);
setUpViewer();
setUpDock();
onChange(render);
const opening = openDocument();
acceptFiles((files) => opening.then(() => addFiles(files)));
