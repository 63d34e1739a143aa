import { byId, element } from "../dom.js";
import { api, Pager, reporting, thumbnail } from "./common.js";

const grid = byId("grid");
const pager = new Pager("corrections", refreshCorrections);
const tiles = () => [...grid.querySelectorAll("button")];
const selected = () => tiles().filter((tile) => tile.ariaPressed === "true");

function tileOf({ id, label, form }) {
  const name = label === null ? "not a digit" : label;
  const tile = element("button", { value: id, ariaPressed: "false", ariaLabel: `Correction ${id}, labelled ${name}` }, thumbnail(form), label ?? "none");
  tile.onclick = () => (tile.ariaPressed = String(tile.ariaPressed !== "true"));
  return tile;
}

export async function refreshCorrections() {
  const state = byId("correction-state");
  const { corrections, more, counts, counted_up_to: most } = await api("GET", `/corrections?state=${state.value}&${pager.query}`);
  for (const option of state.options) {
    const count = counts[option.value];
    option.text = `${option.text.split(" ")[0]} (${count.toLocaleString()}${count === most ? "+" : ""})`;
  }
  pager.update(corrections.at(-1)?.id, more);
  byId("approve").hidden = state.value === "approved";
  grid.replaceChildren(...(corrections.length ? corrections.map(tileOf) : [element("p", { className: "muted" }, "None here. Visitors add them with “Wrong? It was a …”.")]));
}

/** Acts on the selection or, without one, on the tile in focus. */
async function review(action, label) {
  const place = tiles().indexOf(document.activeElement);
  const kept = selected().map((tile) => tile.value);
  const ids = (kept.length ? kept : place < 0 ? [] : [document.activeElement.value]).map(Number);
  if (!ids.length) throw { message: "Select some corrections first." };
  if (action === "delete" && ids.length > 1 && !confirm(`Delete ${ids.length} corrections for good?`)) return;
  await api("POST", "/corrections/review", { action, ids, label });
  await refreshCorrections();
  for (const tile of tiles()) tile.ariaPressed = String(kept.includes(tile.value));
  if (place >= 0) (tiles()[place] ?? tiles().at(-1))?.focus();
}

const relabel = (key) => review("relabel", key === "n" ? null : key);

function selectAll() {
  const wanted = String(selected().length < tiles().length);
  for (const tile of tiles()) tile.ariaPressed = wanted;
}

function actionFor({ key, ctrlKey, metaKey, altKey, target }) {
  const letter = key.toLowerCase();
  if (ctrlKey || metaKey || altKey) return letter === "a" && selectAll;
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  if (step) return () => tiles()[tiles().indexOf(target) + step]?.focus();
  if (/^[0-9n]$/.test(letter)) return () => relabel(letter);
  return { a: () => review("approve"), delete: () => review("delete"), backspace: () => review("delete") }[letter];
}

async function importSamples(event) {
  const state = byId("approve-import").checked ? "approved" : "pending";
  const { added, known } = await api("POST", `/corrections/import?state=${state}`, new FormData(event.target));
  byId("imported").textContent = `${added} added, ${known} known already.`;
  await refreshCorrections();
}

export function setUpCorrections() {
  grid.onkeydown = (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    reporting(action)();
  };
  byId("select-all").onclick = selectAll;
  byId("approve").onclick = reporting(() => review("approve"));
  byId("delete").onclick = reporting(() => review("delete"));
  byId("relabel").onchange = reporting(({ target }) => {
    const key = target.value;
    target.value = "";
    return relabel(key);
  });
  byId("correction-state").onchange = reporting(() => (pager.reset(), refreshCorrections()));
  byId("import-samples").onsubmit = reporting(importSamples);
}
