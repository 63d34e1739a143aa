// Moving between views, and fetching what the current one shows. A reply that was overtaken is dropped.
import { byId } from "../dom.js";
import { last } from "../state.js";
import { addressOf, readAddress, state, update } from "./state.js";

/** For each view, a function that resolves to changes of the state. */
export const loaders = {};
let turn = 0;

export const dropPendingReplies = () => ++turn;

export async function load() {
  const own = dropPendingReplies();
  const changes = await loaders[state.address.view]().then(
    (loaded) => ({ ...loaded, outage: null }),
    (error) => ({ outage: error.message }),
  );
  if (own === turn) update(changes);
}

export function followAddress(earlierPages = []) {
  update({ address: readAddress(), earlierPages, versions: null, listing: null, tiles: [], selected: [], problem: null });
  return load();
}

export function go(changes, earlierPages) {
  const isOtherView = changes.view && changes.view !== state.address.view;
  history[isOtherView ? "pushState" : "replaceState"](null, "", addressOf(changes));
  return followAddress(earlierPages);
}

/** For a link made with `addressOf`: follows it without loading the page anew. */
export const linkTo = (changes) => ({
  href: addressOf(changes),
  onclick(event) {
    event.preventDefault();
    go(changes);
  },
});

export const pageQuery = () => (state.address.before ? `before=${state.address.before}` : "");

export const goToNewer = () => go({ before: last(state.earlierPages) }, state.earlierPages.slice(0, -1));

export function showPager(name, lastId, hasMore) {
  const [newer, older] = byId(`${name}-pager`).children;
  Object.assign(newer, { hidden: !state.address.before, onclick: goToNewer });
  Object.assign(older, { hidden: !hasMore, onclick: () => go({ before: lastId }, [...state.earlierPages, state.address.before]) });
}
