// Gets the document's pages from the server, and keeps the state and the shelf in step.
import { loadPicture, release } from "../crops.js";
import { sendForLines } from "../http.js";
import { pageOf } from "./page.js";
import * as shelf from "./shelf.js";
import { currentPage, EMPTY, onChange, rebuild, settle, state, unfinishedFiles, update } from "./work.js";

const chosen = new Map(); // files by id, which are read even where the shelf is full or blocked
let reading = null; // { id, stopper } of the file that is with the server
let shelved = state.journal; // the journal as it is on the shelf
let pictured = null; // the id of the page whose picture was last asked for

const markUnsaved = () => state.isUnsaved || update({ isUnsaved: true });
const fileOf = (id) => state.journal.files.find((file) => file.id === id);
const withFile = (id, changes) => ({ ...state.journal, files: state.journal.files.map((file) => (file.id === id ? { ...file, ...changes } : file)) });

export function addFiles(files) {
  settle();
  const entries = files.map(shelf.entryOf);
  entries.forEach(({ id }, index) => {
    chosen.set(id, files[index]);
    shelf.put(id, files[index]).catch(markUnsaved);
  });
  update({ journal: { ...state.journal, files: [...state.journal.files, ...entries] }, wanted: shelf.pageId(entries[0], 1), notice: null });
}

export const retryFiles = () => update({ failures: new Map() });

/** The pages that have been read stay. */
export function giveUp(id) {
  update({ journal: withFile(id, { pages: fileOf(id).read }) });
  forget(id);
}

function forget(id) {
  chosen.delete(id);
  shelf.remove(id).catch(markUnsaved);
}

export function startOver() {
  update(EMPTY);
  chosen.clear();
  shelf.removeAll().catch(markUnsaved);
}

async function readFile(file, stopper) {
  const content = chosen.get(file.id) ?? (await shelf.get(file.id).catch(markUnsaved));
  if (!(content instanceof Blob)) throw { code: "lost_file" };
  for await (const line of sendForLines("POST", `/read/pages?from=${file.read + 1}`, content, { stopper })) {
    if (line.error) throw { ...line.error, isPassing: true };
    const id = shelf.pageId(file, line.page);
    const jpeg = Uint8Array.from(atob(line.preview), (character) => character.charCodeAt(0));
    const kept = { reading: line.reading, preview: new Blob([jpeg], { type: "image/jpeg" }) };
    if (stopper.signal.aborted) return;
    await shelf.put(id, kept).catch(markUnsaved);
    if (stopper.signal.aborted) return;
    const originals = new Map(state.originals).set(id, pageOf(file, line.page, id, kept));
    rebuild({ journal: withFile(file.id, { read: Math.max(line.page, fileOf(file.id).read), pages: line.of }), originals }, () => false);
    if (line.page === line.of) return forget(file.id);
  }
  throw { code: "offline", isPassing: true };
}

/** Reads one file at a time, and stops reading one that is no longer wanted. */
async function readNext() {
  const waiting = unfinishedFiles().filter(({ id }) => !state.failures.has(id));
  if (reading && !waiting.some(({ id }) => id === reading.id)) reading.stopper.abort();
  if (reading || !waiting.length) return;
  const [file, stopper] = [waiting[0], new AbortController()];
  reading = { id: file.id, stopper };
  const error = await readFile(file, stopper).catch((failure) => failure);
  reading = null;
  update(error && !stopper.signal.aborted ? { failures: new Map(state.failures).set(file.id, error) } : {});
}

async function loadCurrentPicture() {
  const page = currentPage();
  if (page?.id === pictured) return;
  pictured = page?.id;
  const picture = page && (await loadPicture(page.preview, page.size[0]).catch(() => null));
  const isCurrent = pictured === page?.id;
  const unused = isCurrent ? state.picture : picture;
  if (isCurrent) update({ picture: picture ? { ...picture, page: page.id } : null });
  if (unused) release(unused);
}

function save() {
  const { journal, place, draft, wanted } = state;
  try {
    if (journal !== shelved) shelf.writeJournal(journal);
    shelved = journal;
    shelf.writePlace({ place, draft, wanted });
  } catch {
    markUnsaved();
  }
}

/** Takes on what the shelf holds, whether an earlier visit or another tab put it there. */
async function restore(changes = {}) {
  const journal = shelf.readJournal();
  const places = journal.files.flatMap((file) => Array.from({ length: file.read }, (_, index) => [file, index + 1, shelf.pageId(file, index + 1)]));
  const load = async ([file, number, id]) => {
    const kept = state.originals.has(id) ? null : await shelf.get(id);
    return [id, kept ? pageOf(file, number, id, kept) : state.originals.get(id)];
  };
  const originals = new Map((await Promise.all(places.map(load))).filter(([, page]) => page));
  if (JSON.stringify(journal) !== JSON.stringify(shelf.readJournal())) return restore(changes);
  shelved = journal;
  const draft = originals.has((changes.place ?? state.place)?.page) ? (changes.draft ?? state.draft) : null;
  rebuild({ ...changes, journal, originals, draft, hasLostPages: originals.size < places.length });
}

async function resume() {
  const { wanted = null, ...place } = shelf.readPlace();
  await restore(place);
  if (!wanted) return;
  settle();
  rebuild({ wanted }, () => false);
}

export async function openDocument() {
  await resume().catch(markUnsaved);
  shelf.onJournalChange(() => restore().catch(markUnsaved));
  // A page that the back button brings out of the browser's cache has missed those events.
  addEventListener("pageshow", ({ persisted }) => persisted && resume().catch(markUnsaved));
  addEventListener("beforeunload", (event) => state.isUnsaved && state.pages.length && event.preventDefault());
  for (const listener of [save, readNext, loadCurrentPicture]) onChange(listener);
  update({ isRestored: true });
}
