// What leaves the view: cells on the clipboard, a workbook, and corrections.
import { copy } from "../clipboard.js";
import { croppedSample, sendCorrections } from "../corrections.js";
import { crop, loadPicture, release } from "../crops.js";
import { element } from "../dom.js";
import { download } from "../http.js";
import { memoised } from "../state.js";
import { explain, isNumber, say } from "../text.js";
import { isDoubtful } from "./doubts.js";
import { gridName } from "./grid.js";
import { cellsOf } from "./page.js";
import { currentPage, doubtCount, judgeCells, settle, state, unfinishedFiles, update } from "./work.js";

const INK_HEIGHT = 60;
// Spreadsheets drop leading zeros, round after 15 digits, and see dates and formulas in the rest.
const isPlainNumber = (text) => /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) && text.replace(/\D/g, "").length <= 15;
const AS_TEXT = ` style="mso-number-format:'\\@'" sdnum="1033;0;@"`; // for Excel, and for LibreOffice

export function copyGrid() {
  settle();
  const page = currentPage();
  const { rows } = page.grids[state.place.grid];
  const plain = ({ text }) => (/^[=+\-@"]/.test(text) && !/^[+-][\d.,]+$/.test(text) ? `'${text}` : text);
  const tagged = ({ text }) => `<td${isPlainNumber(text) ? "" : AS_TEXT}>${element("td", {}, text).innerHTML}</td>`;
  const isCopied = copy({
    "text/plain": rows.map((cells) => cells.map(plain).join("\t")).join("\n"),
    "text/html": `<table>${rows.map((cells) => `<tr>${cells.map(tagged).join("")}</tr>`).join("")}</table>`,
  });
  const doubts = rows.flat().filter((cell) => isDoubtful(cell, state.verdicts)).length;
  const text = [say("copied_grid", gridName(page, state.place.grid)), doubts ? say("still_doubtful", doubts) : ""].join(" ");
  update({ notice: isCopied ? { text } : { text: say("not_copied"), isBad: true } });
}

/** One page's picture is held at a time. */
async function withPicture(page, use) {
  const picture = await loadPicture(page.preview, page.size[0]);
  const made = use(picture);
  release(picture);
  return made;
}

async function busyWith(action) {
  if (state.isBusy) return;
  settle();
  update({ isBusy: true, notice: { text: say("sending") } });
  const retry = () => busyWith(action);
  const notice = await action().catch((error) => ({ text: explain(error), isBad: true, retry }));
  update({ isBusy: false, notice });
}

function contentsOf(page, picture) {
  const origin = { file: page.file, page: page.number };
  const exported = (cell) => {
    const status = isDoubtful(cell, state.verdicts) ? "uncertain" : cell.status;
    const hasInk = picture && cell.ink && ["uncertain", "word"].includes(status);
    return { text: cell.text, status, ink: hasInk ? crop(picture, cell.ink, page.turn, INK_HEIGHT, 0.15).toDataURL("image/jpeg", 0.85) : undefined };
  };
  const isFilled = ({ status }) => status !== "empty";
  const filled = page.grids.filter(({ rows }) => rows.flat().some(isFilled));
  return {
    tables: filled.filter(({ isList }) => !isList).map(({ rows }) => ({ ...origin, rows: rows.map((cells) => cells.map(exported)) })),
    numbers: filled.filter(({ isList }) => isList).flatMap(({ rows }) => rows.flat().filter(isFilled).map((cell) => ({ ...origin, ...exported(cell) }))),
  };
}

export const downloadAs = (format) =>
  busyWith(async () => {
    await judgeCells();
    const [{ pages }, doubts] = [state, doubtCount()];
    const failures = unfinishedFiles().map(({ name, read }) => ({ file: name, problem: say("not_read_from", read + 1) }));
    const parts = [];
    for (const page of pages) parts.push(format === "xlsx" ? await withPicture(page, (picture) => contentsOf(page, picture)) : contentsOf(page));
    const name = `${pages[0].file.replace(/\.[^.]*$/, "") || "inkdigit"}.${format}`;
    const [tables, numbers] = ["tables", "numbers"].map((key) => parts.flatMap((part) => part[key]));
    await download(name, "POST", `/export?format=${format}`, { tables, numbers, failures });
    const missing = failures.length;
    return { text: [say("downloaded", name), doubts ? say("still_doubtful", doubts) : "", missing ? say("files_missing") : ""].join(" "), isBad: missing > 0 };
  });

/** The cells of a page whose ink the user gave another number, and that have not been sent. */
export const lessonsOf = memoised((page, taught) =>
  cellsOf(page)
    .filter(({ cell }) => cell.ink && cell.text !== cell.read && isNumber(cell.text))
    .map(({ cell }) => ({ cell, key: `${page.id} ${cell.ink} ${cell.text}` }))
    .filter(({ key }) => !taught.includes(key)),
);

export const teach = () =>
  busyWith(async () => {
    const [keys, samples] = [[], []];
    for (const page of state.pages) {
      const lessons = lessonsOf(page, state.journal.taught);
      if (!lessons.length) continue;
      keys.push(...lessons.map(({ key }) => key));
      samples.push(...(await withPicture(page, (picture) => lessons.map(({ cell }) => croppedSample(picture, cell.ink, page.turn, cell.text)))));
    }
    const { stored, notice } = await sendCorrections(samples);
    update({ journal: { ...state.journal, taught: [...state.journal.taught, ...keys.filter((_, index) => stored[index])] } });
    return notice;
  });
