// The admin page's state. What the operator has chosen to look at is in the address, so a reload keeps it.
import { createState } from "../state.js";

const VIEWS = ["train", "versions", "corrections"];

export function readAddress() {
  const query = new URLSearchParams(location.search);
  const number = (name) => Math.max(parseInt(query.get(name), 10), 0) || null;
  return {
    view: VIEWS.find((name) => location.hash === `#${name}`) ?? VIEWS[0],
    job: number("job"),
    overlay: number("overlay"),
    network: query.get("network"),
    version: number("version"),
    shown: query.get("shown") === "approved" ? "approved" : null,
    before: number("before"), // the last id on the listing's previous page
  };
}

export function addressOf(changes) {
  const { view, ...rest } = { ...state.address, before: null, ...changes };
  return `?${new URLSearchParams(Object.entries(rest).filter(([, value]) => value))}#${view}`;
}

export const { state, update, onChange } = createState({
  address: readAddress(),
  earlierPages: [], // the `before` of each page that led to this one
  problem: null, // of what the operator did last
  outage: null, // of the last look at the server
  recipes: null,

  isStarting: false,
  fieldProblem: null, // { field, text }
  history: null,
  job: null, // the chosen one, with `overlay` and `result` for what is shown along with it
  unknownJobs: [],
  versions: null,

  listing: null, // of corrections
  tiles: [], // the listing, with the operator's changes made at once
  isListingStale: false,
  current: null, // a tile's id
  selected: [],
  deletions: [], // lists of ids, for undo
  transfer: null, // { text, isBad } about the last import or export
  isTransferring: false,
});
