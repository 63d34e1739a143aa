// The document as this browser keeps it. Files and pages are large and written once, so they are in IndexedDB.
// The journal changes with every edit and is in localStorage, whose writes are done before a reload can start.
const NAME = `inkdigit-sheets${document.documentElement.dataset.root}`;
const PLACE = `${NAME}-place`;

/** A file is { id, name, read, pages }, with `pages` null until the server has counted them. */
export const EMPTY_JOURNAL = { files: [], steps: [], undone: [], taught: [] };

export const pageId = (file, number) => `${file.id}:${number}`;

export const entryOf = ({ name }) => ({ id: crypto.getRandomValues(new Uint32Array(2)).join("-"), name, read: 0, pages: null });

export const readJournal = () => JSON.parse(localStorage.getItem(NAME)) ?? EMPTY_JOURNAL;

export const writeJournal = (journal) => localStorage.setItem(NAME, JSON.stringify(journal));

export const readPlace = () => JSON.parse(localStorage.getItem(PLACE)) ?? {};

export const writePlace = (place) => localStorage.setItem(PLACE, JSON.stringify(place));

/** Runs when another tab has written the journal. */
export const onJournalChange = (listener) => addEventListener("storage", ({ key }) => key === NAME && listener());

async function transact(mode, action) {
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore(NAME);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(NAME, mode);
    const request = action(transaction.objectStore(NAME));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

export const put = (id, value) => transact("readwrite", (store) => store.put(value, id));

export const get = (id) => transact("readonly", (store) => store.get(id));

export const remove = (id) => transact("readwrite", (store) => store.delete(id));

export const removeAll = () => transact("readwrite", (store) => store.clear());

/** Leaves files for the checking view to read. */
export async function shelveFiles(files) {
  const entries = files.map(entryOf);
  await Promise.all(entries.map(({ id }, index) => put(id, files[index])));
  list(entries);
}

/** Leaves a picture that has been read already. */
export async function shelveReading(file, reading) {
  const entry = { ...entryOf(file), read: 1, pages: 1 };
  await put(pageId(entry, 1), { reading, preview: file });
  list([entry]);
}

function list(entries) {
  const journal = readJournal();
  writeJournal({ ...journal, files: [...journal.files, ...entries] });
  writePlace({ ...readPlace(), wanted: pageId(entries[0], 1) });
}
