// The pad's state, and all that changes it. A reply names the ink that it is about, and counts for no other.
import { sendCorrections } from "../corrections.js";
import { loadPicture } from "../crops.js";
import { judge, verdictOn } from "../formats.js";
import { ROOT } from "../http.js";
import { shelveFiles, shelveReading } from "../sheets/shelf.js";
import { createState, last } from "../state.js";
import { explain, say } from "../text.js";
import { ask, correctedLines, digitSample, linesOf, numberSample } from "./asking.js";

const PAUSE = 90; // milliseconds between guesses while the pen is down
const LONGEST_LIST = 5; // lines that the pad shows itself

const workOf = (ink, text = null) => ({ ink, text, answer: null, picture: null });
export const isEmpty = ({ ink }) => !ink.file && !ink.strokes.length;

export const { state, update, onChange } = createState({
  work: workOf({ strokes: [] }), // `text` is the user's own, or null
  past: [], // earlier works, for undo
  isWriting: false,
  guess: null, // an answer to earlier or unfinished ink, shown faded until the work has its own
  problem: null, // { text, canRetry }
  notice: null, // about the last copy or correction
  isSending: false,
  format: "",
  verdicts: new Map(),
  isInsideOpen: false,
});

let guessing = null; // { since, isOut } of the last guess that was asked for
const requests = new WeakSet(); // of the ink that the server is being asked about

function amend(ink, changes) {
  const amended = (work) => (work.ink === ink ? { ...work, ...changes } : work);
  update({ work: amended(state.work), past: state.past.map(amended) });
}

function show(work, past, guess = null) {
  guessing = null;
  update({ work, past, guess, isWriting: false, problem: null, notice: null });
  refresh();
}

const begin = (work, guess) => show(work, [...state.past, state.work], guess);

export function addStroke(points) {
  const { work, guess, isWriting } = state;
  const latest = (isWriting && guess) || work.answer || guess;
  begin(workOf({ strokes: [...work.ink.strokes, points] }), work.ink.file ? null : latest);
}

export const clear = () => isEmpty(state.work) || begin(workOf({ strokes: [] }));

export const undo = () => state.past.length && show(last(state.past), state.past.slice(0, -1));

export function edit(text) {
  update({ work: { ...state.work, text }, notice: null });
  checkFormat();
}

export function restore({ ink, text, format }) {
  update({ format });
  begin(workOf(ink, text));
}

export async function followPen(points) {
  const isWriting = Boolean(points);
  if (isWriting !== state.isWriting) update({ isWriting, guess: state.work.answer ? null : state.guess });
  if (!points) guessing = null;
  if (!points || points.length < 4 || guessing?.isOut || performance.now() - guessing?.since < PAUSE) return;
  const own = (guessing = { since: performance.now(), isOut: true });
  // A failure is reported when the finished stroke meets it too.
  const guess = await ask({ strokes: [...state.work.ink.strokes, points] }, false).catch(() => null);
  own.isOut = false;
  if (guess && own === guessing) update({ guess });
}

/** Asks for whatever the state still lacks. */
export async function refresh() {
  const { work, isInsideOpen } = state;
  const { ink, answer } = work;
  checkFormat();
  const lacksInside = isInsideOpen && answer?.seen && !answer.number && !answer.inside;
  if (isEmpty(work) || requests.has(ink) || (answer && !lacksInside)) return;
  requests.add(ink);
  try {
    const [reply] = await Promise.all([ask(ink, isInsideOpen), ink.file && !work.picture && showPreview(ink)]);
    amend(ink, { answer: reply });
  } catch (error) {
    if (ink === state.work.ink) fail(ink, error);
    return;
  } finally {
    requests.delete(ink);
  }
  if (ink !== state.work.ink) return;
  if (isSheet(state.work)) openAsSheet();
  else if (isInsideOpen !== state.isInsideOpen) refresh();
  else checkFormat();
}

async function showPreview(ink) {
  amend(ink, { picture: await loadPicture(ink.file).catch(() => null) });
}

function fail({ file }, error) {
  if (error.code === "several_pages") return openAsSheet();
  // A refused file gives the pad back as it was.
  if (file && !error.isPassing) undo();
  update({ guess: null, problem: { text: explain(error), canRetry: error.isPassing } });
}

export function retry() {
  update({ problem: null });
  refresh();
}

export async function checkFormat() {
  const { work, format, verdicts } = state;
  const entries = linesOf(work.text ?? work.answer?.number?.text ?? "").map((text) => ({ format, text }));
  const unjudged = entries.filter((entry) => format && !verdictOn(verdicts, entry));
  if (!unjudged.length) return;
  try {
    const found = await judge(unjudged);
    update({ verdicts: new Map([...state.verdicts, ...found]) });
  } catch (error) {
    update({ problem: { text: explain(error), canRetry: true } });
  }
}

export function takeFiles(files) {
  if (files.length > 1 || files[0].type === "application/pdf") leaveForSheets(shelveFiles(files));
  else begin(workOf({ strokes: [], file: files[0] }));
}

export function isSheet({ ink, answer: { number }, picture }) {
  if (!ink.file || !number?.lines.length) return false;
  return !picture || number.lines.length > LONGEST_LIST || number.tables.some(({ rows }) => rows.length > 1 && rows[0].length > 1);
}

/** The reading goes along where the browser can show the picture, so that the file is sent once. */
export function openAsSheet() {
  const { ink, answer, picture } = state.work;
  leaveForSheets(picture && answer?.number ? shelveReading(ink.file, answer.number) : shelveFiles([ink.file]));
}

async function leaveForSheets(shelving) {
  try {
    await shelving;
    if (state.work.ink.file) undo();
    location.assign(`${ROOT}/sheets`);
  } catch {
    update({ problem: { text: say("open_sheets_yourself") } });
  }
}

async function sendSamples(samples) {
  const { ink } = state.work;
  update({ isSending: true, notice: { text: say("sending") } });
  const { notice } = await Promise.all(samples).then(sendCorrections, (error) => ({ notice: { text: explain(error), isBad: true } }));
  update({ isSending: false, notice: notice.isBad || ink === state.work.ink ? notice : null });
}

export const correctDigit = (label) => sendSamples([digitSample(state.work.ink, label)]);

export const correctNumber = () => sendSamples(correctedLines(state.work).map((line) => numberSample(state.work, line)));
