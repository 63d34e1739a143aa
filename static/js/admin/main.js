import { byId, setAttributes, showIf, showProblem } from "../dom.js";
import { api, reporting, signOut } from "./api.js";
import { loadCorrections, setUpCorrections, showCorrections } from "./corrections.js";
import { setUpForm, showForm } from "./form.js";
import { loadJobs, showJobs } from "./jobs.js";
import { followAddress, linkTo, load, loaders } from "./loading.js";
import { onChange, state, update } from "./state.js";
import { setUpTransfer, showTransfer } from "./transfer.js";
import { loadVersions, setUpVersions, showVersions } from "./versions.js";

const POLL = { train: 1000, versions: 2000, corrections: 3000 }; // milliseconds
const PARTS = { train: [showForm, showJobs], versions: [showVersions], corrections: [showCorrections, showTransfer] };
Object.assign(loaders, { train: loadJobs, versions: loadVersions, corrections: loadCorrections });

function render() {
  showProblem(byId("problem"), state.problem ?? state.outage);
  if (!state.recipes) return;
  for (const view of Object.keys(PARTS)) {
    showIf(`${view}-view`, view === state.address.view);
    setAttributes(byId(`${view}-tab`), { "aria-current": view === state.address.view });
  }
  for (const show of PARTS[state.address.view]) show(state);
}

async function start() {
  const recipes = await api("GET", "/recipes");
  setUpForm(recipes);
  setUpVersions(Object.keys(recipes));
  setUpCorrections();
  setUpTransfer();
  update({ recipes });
}

async function poll() {
  if (!state.recipes) await start().catch((error) => update({ outage: error.message }));
  if (state.recipes && !document.hidden) await load();
  setTimeout(poll, POLL[state.address.view]);
}

/** A sign-in link that is opened again must not leave the token in the address. */
function hideToken() {
  if (location.hash.startsWith("#token=")) history.replaceState(null, "", location.pathname + location.search);
}

onChange(render);
hideToken();
addEventListener("popstate", () => {
  hideToken();
  followAddress();
});
for (const view of Object.keys(PARTS)) byId(`${view}-tab`).onclick = linkTo({ view, version: null }).onclick;
byId("sign-out").onclick = reporting(signOut);
poll();
