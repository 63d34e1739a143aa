import { byId } from "./dom.js";

/** Calls `onFiles` with the files that are chosen, dropped or pasted. */
export function acceptFiles(onFiles) {
  const take = (event, files) => {
    if (!files?.length) return;
    event.preventDefault();
    onFiles([...files]);
  };
  for (const button of document.querySelectorAll(".choose")) button.addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", (event) => {
    take(event, event.target.files);
    event.target.value = ""; // so that the same file can be chosen again
  });
  addEventListener("paste", (event) => {
    // A spreadsheet copies a picture of its cells along with their text.
    const isText = event.target.matches("input, textarea") && event.clipboardData.types.includes("text/plain");
    if (!isText) take(event, event.clipboardData.files);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer.files));
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, () => document.body.classList.toggle("dropping", type === "dragover"));
  }
}
