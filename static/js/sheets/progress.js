// How far the reading of the files has got, and which of them failed.
import { byId, element, redraw, setText, showIf } from "../dom.js";
import { explain, say } from "../text.js";
import { giveUp, retryFiles } from "./files.js";
import { unfinishedFiles } from "./work.js";

function failureLine(file, error) {
  const place = file.read ? say("from_page", file.name, file.read + 1) : file.name;
  const button = (key, onclick) => element("button", { onclick }, say(key));
  const text = element("span", { role: "alert" }, say("file_failed", place, explain(error)));
  return element("div", { className: "problem row" }, text, element("span", { className: "row" }, Boolean(error.isPassing) && button("retry", retryFiles), button("leave_out", () => giveUp(file.id))));
}

const waitingFiles = (failures) => unfinishedFiles().filter(({ id }) => !failures.has(id));

export const stopReading = ({ failures }) => waitingFiles(failures).reverse().forEach(({ id }) => giveUp(id));

export function showProgress({ failures }) {
  const failed = unfinishedFiles().filter(({ id }) => failures.has(id));
  redraw(byId("failures"), failed.flatMap((file) => [file, failures.get(file.id)]), () => failed.map((file) => failureLine(file, failures.get(file.id))));
  const [file, ...later] = waitingFiles(failures);
  showIf("progress", file);
  if (!file) return;
  const now = file.pages ? say("reading_page", file.name, file.read + 1, file.pages) : say("reading_file", file.name);
  setText(byId("progress-text"), later.length ? `${now} ${say("files_to_come", later.length)}` : now);
  // A bar without a value shows that something is happening.
  if (file.pages) byId("progress-bar").value = file.read / file.pages;
  else byId("progress-bar").removeAttribute("value");
}
