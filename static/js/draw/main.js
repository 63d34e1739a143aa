import { acceptFiles } from "../choosing.js";
import { copy } from "../clipboard.js";
import { byId, enableIf, setAttributes, setText, setValue, showIf, showNotice } from "../dom.js";
import { say } from "../text.js";
import { showAnswer } from "./answer.js";
import { correctedLines } from "./asking.js";
import { showInside } from "./inside.js";
import { Pad } from "./pad.js";
import { showPicture } from "./picture.js";
import * as actions from "./work.js";
import { isEmpty, onChange, state, update } from "./work.js";

const REMEMBER_AFTER = 400; // milliseconds; Safari refuses frequent changes of the history
let remembering = null;
const pad = new Pad(byId("pad"), { onWriting: actions.followPen, onStroke: actions.addStroke });

function render() {
  const { work, past, guess, isWriting, problem, notice, isSending, format } = state;
  const isCurrent = Boolean(work.answer) && !isWriting;
  const isWaiting = isWriting || !(isCurrent || isEmpty(work) || problem);
  pad.show(work.ink.strokes);
  showPicture(work, isWriting);
  showIf("hint", isEmpty(work) && !isWriting);
  enableIf("clear", !isEmpty(work));
  enableIf("undo", past.length);

  const shown = guess && !isCurrent ? { ink: work.ink, answer: guess, text: null } : work;
  showAnswer(shown, state);
  byId("result").classList.toggle("waiting", isWaiting);
  setAttributes(byId("spoken"), { "aria-busy": isWaiting }); // screen readers wait for the finished stroke
  showIf("problem", problem);
  setText(byId("problem-text"), problem?.text ?? "");
  showIf("retry", problem?.canRetry);

  const text = shown.text ?? shown.answer?.number?.text ?? "";
  setValue(byId("text"), text);
  setAttributes(byId("text"), { rows: Math.min(text.split("\n").length, 8) });
  setValue(byId("format"), format);
  enableIf("text", isCurrent);
  enableIf("copy", isCurrent && text);
  enableIf("send-number", isCurrent && !isSending && correctedLines(work).length);
  enableIf("correct", isCurrent && !isSending && work.answer.seen);
  showIf("as-sheet", isCurrent && work.ink.file && work.answer.number);
  enableIf("as-sheet", text === work.answer?.number?.text); // the checking view would start from the reading, without the edit
  showNotice(byId("notice"), notice);
  if (state.isInsideOpen && !isWaiting) showInside(work.answer);
}

function copyText() {
  const isCopied = copy({ "text/plain": byId("text").value });
  update({ notice: { text: say(isCopied ? "copied" : "not_copied"), isBad: !isCopied } });
}

function onKey(event) {
  if (event.target.matches("textarea, select, input") || event.altKey) return;
  const key = event.key.toLowerCase();
  const { clear, undo } = actions;
  const plain = { c: clear, escape: clear, delete: clear, backspace: undo, u: () => byId("file").click() };
  const action = key === "z" ? undo : event.ctrlKey || event.metaKey ? null : plain[key];
  if (!action) return;
  event.preventDefault();
  action();
}

function typeNumber() {
  actions.edit("");
  byId("text").focus();
}

/** The work is kept in the history entry, which lasts through a reload. */
function remember(address) {
  const { work, format } = state;
  // A sheet would send the back button straight on to the checking view again.
  const isKept = work.ink.file ? work.answer && !actions.isSheet(work) : !isEmpty(work);
  history.replaceState(isKept ? { ink: work.ink, text: work.text, format } : null, "", address);
}

function rememberSoon() {
  clearTimeout(remembering);
  remembering = setTimeout(remember, REMEMBER_AFTER);
}

function switchLanguage(event) {
  event.preventDefault();
  remember(event.target.href);
  location.reload();
}

const CLICKS = {
  undo: actions.undo,
  clear: actions.clear,
  retry: actions.retry,
  copy: copyText,
  language: switchLanguage,
  "a-number": typeNumber,
  "send-number": actions.correctNumber,
  "as-sheet": actions.openAsSheet,
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
byId("correct").addEventListener("click", ({ target, detail }) => detail < 2 && target.name === "label" && actions.correctDigit(target.value || null));
byId("text").addEventListener("input", ({ target }) => actions.edit(target.value));
byId("format").addEventListener("change", ({ target }) => {
  update({ format: target.value });
  actions.checkFormat();
});
byId("inside").addEventListener("toggle", ({ target }) => {
  update({ isInsideOpen: target.open });
  actions.refresh();
});
// The pad takes no focus of its own, so keys would go on reaching the text.
byId("pad").addEventListener("pointerdown", () => document.activeElement.blur());
addEventListener("keydown", onKey);
onChange(render);
onChange(rememberSoon);
acceptFiles(actions.takeFiles);

if (history.state) actions.restore(history.state);
render();
