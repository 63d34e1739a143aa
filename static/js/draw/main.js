import { byId, showProblem } from "../dom.js";
import { setUpTheme } from "../theme.js";
import { showAnswer, showRemark } from "./answer.js";
import { ask, correct } from "./asking.js";
import { showInside } from "./inside.js";
import { Pad } from "./pad.js";
import { acceptPictures, showBoxes, showPicture } from "./picture.js";
import { explain, say, setup } from "./text.js";

const PAUSE = 90; // milliseconds between guesses while the pen is down

const pad = new Pad(byId("pad"), update);
let file = null;
let beforeClear = null;
let asked = 0;
let answered = 0;
let askedAt = 0;

const source = () => file ?? structuredClone(pad.strokes);
const isEmpty = () => !file && !pad.strokes.length;

async function update(isFinal = true) {
  // Setting an attribute anew asks for a frame, and Chromium holds the reply back until it is drawn.
  byId("hint").toggleAttribute("hidden", !isEmpty());
  byId("clear").toggleAttribute("disabled", isEmpty());
  byId("undo").toggleAttribute("disabled", isEmpty() && !beforeClear);
  if (!isFinal) byId("spoken").ariaBusy = "true"; // screen readers wait for the finished stroke
  if (!isFinal && (asked > answered || performance.now() - askedAt < PAUSE || pad.strokes.at(-1).length < 4)) return;

  const turn = ++asked;
  askedAt = performance.now();
  let result = {};
  let problem = null;
  try {
    if (file?.size > setup.largest) throw { code: "body_too_large" };
    if (!isEmpty()) result = await ask(source(), { inside: isFinal && byId("inside").open, format: byId("format").value });
  } catch (error) {
    problem = explain(error);
  }
  if (turn < answered) return; // a newer reply is on the page already
  answered = turn;
  showProblem(byId("problem"), problem);
  showAnswer(result, Boolean(file) && !problem);
  showBoxes(result.number);
  if (!isFinal) return;
  byId("spoken").ariaBusy = "false";
  showInside(result.digit);
}

function change(strokes, picture = null) {
  pad.replace(strokes);
  file = picture;
  answered = ++asked; // replies about what was here before no longer count
  showPicture(file);
  showBoxes(null);
  if (file) showRemark("working");
  update();
}

function undo() {
  if (file) change(beforeClear ?? []);
  else if (pad.strokes.length) change(pad.strokes.slice(0, -1));
  else if (beforeClear) change(beforeClear);
  if (pad.strokes === beforeClear) beforeClear = null;
}

function clear(picture = null) {
  if (pad.strokes.length) beforeClear = pad.strokes;
  change([], picture);
}

async function sendCorrection(event) {
  if (!event.target.matches("button")) return;
  try {
    await correct(source(), event.target.value || null);
    showProblem(byId("problem"), null);
    byId("thanks").textContent = say("thanks");
  } catch (error) {
    showProblem(byId("problem"), explain(error));
  }
}

async function copyText() {
  byId("text").select();
  // The clipboard API exists only in secure contexts, which a phone on the local network is not.
  if (navigator.clipboard) await navigator.clipboard.writeText(byId("text").value);
  else document.execCommand("copy");
  byId("copy").textContent = say("copied");
}

function onKey(event) {
  if (event.target.matches("textarea, select, input") || event.altKey) return;
  const key = event.key.toLowerCase();
  const plain = { c: clear, escape: clear, delete: clear, backspace: undo, u: () => byId("file").click() };
  const action = key === "z" ? undo : event.ctrlKey || event.metaKey ? null : plain[key];
  if (!action) return;
  event.preventDefault();
  action();
}

byId("undo").addEventListener("click", undo);
byId("clear").addEventListener("click", () => clear());
byId("correct").addEventListener("click", sendCorrection);
byId("copy").addEventListener("click", copyText);
byId("format").addEventListener("change", () => update());
byId("inside").addEventListener("toggle", () => byId("inside").open && update());
addEventListener("keydown", onKey);
acceptPictures(clear);
setUpTheme(byId("theme"), () => pad.paint());

// Switching the language loads the page anew; the drawing rides along in the history entry.
byId("language").addEventListener("click", (event) => {
  event.preventDefault();
  history.replaceState({ strokes: pad.strokes }, "", event.target.href);
  location.reload();
});
change(history.state?.strokes ?? []);
history.replaceState(null, "");
