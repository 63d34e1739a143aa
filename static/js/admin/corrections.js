// The grid of corrections, and its keys.
import { byId, element, enableIf, once, redraw, setAttributes, setText, setValue, showIf } from "../dom.js";
import { ROOT } from "../http.js";
import { last } from "../state.js";
import { api, reporting } from "./api.js";
import { counted, thumbnail } from "./common.js";
import { go, goToNewer, pageQuery, showPager } from "./loading.js";
import { approve, isSending, relabel, reloadListing, remove, selectAll, shownState, targets, toggle, undoDeletion } from "./reviewing.js";
import { state, update } from "./state.js";

const NAMES = { pending: "Waiting", approved: "Approved" };
const [grid, labelField] = [byId("grid"), byId("label")];
const nodeOf = (id) => grid.querySelector(`[value="${id}"]`);

export async function loadCorrections() {
  if (isSending()) return {};
  const listing = await api("GET", `/corrections?state=${shownState()}&${pageQuery()}`);
  const tiles = listing.corrections;
  if (!tiles.length && state.address.before) return goToNewer();
  // A poll brings only the counts: the grid must not shift under the operator's hands.
  if (state.tiles.length && !state.isListingStale) return { listing: { ...state.listing, counts: listing.counts, senders: listing.senders } };
  return { listing, tiles, isListingStale: false };
}

function tileOf({ id, number, form }) {
  const picture = number ? element("img", { src: `${ROOT}/admin/api/corrections/${id}/picture`, alt: "" }) : thumbnail(form);
  return element("button", { value: id, className: number ? "wide" : "" }, picture, element("span"));
}

function emptyText({ listing }) {
  if (!listing || listing.corrections.length) return "Loading…";
  return shownState() === "pending" ? "Nothing is waiting. Visitors send corrections from the pad and the checking view." : "None is approved yet.";
}

function showTiles({ tiles, current, selected }) {
  const hadFocus = grid.contains(document.activeElement);
  const keyOf = ({ id, number }) => `${id} ${number}`;
  const known = new Map([...grid.children].map((node) => [node.dataset.key, node]));
  const nodes = () => tiles.map((tile) => known.get(keyOf(tile)) ?? setAttributes(tileOf(tile), { "data-key": keyOf(tile) }));
  redraw(grid, tiles.length ? tiles.map(keyOf) : [emptyText(state)], () => (tiles.length ? nodes() : [element("p", { className: "muted" }, emptyText(state))]));
  const tabStop = nodeOf(current) ?? nodeOf(tiles[0]?.id);
  tiles.forEach(({ id, label }, index) => {
    const node = grid.children[index];
    setText(node.lastChild, label ?? "none");
    const name = `Correction ${id}, labelled ${label ?? "not a digit"}`;
    setAttributes(node, { "aria-label": name, "aria-pressed": selected.includes(id), "aria-current": id === current, tabindex: node === tabStop ? 0 : -1 });
  });
  if (hadFocus) (tabStop ?? grid).focus();
}

function senderLine({ sender, count }) {
  const purge = async () => confirm(`Delete ${counted(count, "correction")} for good?`) && api("POST", "/corrections/purge", { sender }).then(reloadListing);
  return element("p", { className: "row" }, element("code", {}, sender.slice(0, 8)), counted(count, "correction"), element("button", { className: "end", onclick: reporting(purge) }, "Delete them all"));
}

export function showCorrections({ listing, tiles, deletions }) {
  setValue(byId("correction-state"), shownState());
  for (const option of listing ? byId("correction-state").options : []) {
    const count = listing.counts[option.value];
    setText(option, `${NAMES[option.value]} (${count.toLocaleString()}${count === listing.counted_up_to ? "+" : ""})`);
  }
  showIf("approve", shownState() === "pending");
  for (const id of ["approve", "relabel", "not-a-digit", "delete"]) enableIf(id, targets().length);
  enableIf("select-all", tiles.length);
  showIf("undo", deletions.length);
  setText(byId("undo"), `Undo deleting ${last(deletions)?.length}`);
  showPager("corrections", last(listing?.corrections ?? [])?.id, listing?.more);
  const senders = listing?.senders ?? [];
  showIf("senders", senders.length && shownState() === "pending");
  redraw(byId("sender-list"), [JSON.stringify(senders)], () => senders.map(senderLine));
  showTiles(state);
}

/** Numbers take wider tiles, so the tile above or below is found by where it stands. */
function neighbour(key) {
  const node = nodeOf(state.current);
  if (key === "ArrowLeft" || key === "ArrowRight") return key === "ArrowLeft" ? node?.previousSibling : node?.nextSibling;
  const rise = (other) => (other.offsetTop - node.offsetTop) * (key === "ArrowDown" ? 1 : -1);
  const aside = (other) => Math.abs(other.offsetLeft - node.offsetLeft);
  return node && [...grid.children].filter((other) => rise(other) > 0).sort((a, b) => rise(a) - rise(b) || aside(a) - aside(b))[0];
}

function startLabel(text, isSelected) {
  labelField.value = text;
  labelField.focus();
  labelField.setSelectionRange(isSelected ? 0 : text.length, text.length);
}

function actionFor({ key, ctrlKey, metaKey, altKey }) {
  const letter = key.toLowerCase();
  if (ctrlKey || metaKey || altKey) return letter === "a" && selectAll;
  if (key.startsWith("Arrow")) return () => neighbour(key)?.focus();
  const hasNumber = targets().some(({ number }) => number);
  if (hasNumber && /^[\d.,+(-]$/.test(key)) return () => startLabel(key, false);
  if (/^\d$/.test(key)) return () => relabel(key);
  const edit = () => startLabel(targets()[0]?.label ?? "", true);
  return { a: approve, n: () => relabel(null), delete: remove, backspace: remove, enter: edit, f2: edit }[letter];
}

function onGridKey(event) {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A held key would run through tiles that nobody has looked at.
  if (!event.repeat || event.key.startsWith("Arrow")) reporting(action)();
}

function leaveLabel() {
  labelField.value = "";
  (nodeOf(state.current) ?? grid).focus();
}

export function setUpCorrections() {
  grid.onkeydown = onGridKey;
  grid.addEventListener("focusin", ({ target }) => target.value && Number(target.value) !== state.current && update({ current: Number(target.value) }));
  grid.onclick = ({ target }) => {
    const node = target.closest("button");
    node?.focus(); // Safari does not focus a button that is clicked
    if (node) toggle(Number(node.value));
  };
  addEventListener("keydown", (event) => {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && event.target !== labelField;
    if (isUndo && state.address.view === "corrections") undoDeletion();
  });
  labelField.addEventListener("keydown", ({ key }) => key === "Escape" && leaveLabel());
  byId("relabelling").onsubmit = reporting(() => {
    relabel(labelField.value);
    leaveLabel();
  });
  const clicks = { "select-all": selectAll, approve, delete: remove, "not-a-digit": () => relabel(null), undo: undoDeletion };
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = reporting(once(action));
  byId("correction-state").onchange = ({ target }) => go({ shown: target.value === "approved" ? "approved" : null });
}
