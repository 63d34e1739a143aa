import { byId, showProblem } from "../dom.js";
import { send } from "../http.js";
import { setUpTheme } from "../theme.js";
import { api, CSRF, reporting } from "./common.js";
import { refreshCorrections, setUpCorrections } from "./corrections.js";
import { setUpForm } from "./form.js";
import { refreshJobs, showJob } from "./jobs.js";
import { refreshVersions, setUpVersions } from "./versions.js";

const VIEWS = { train: refreshJobs, versions: refreshVersions, corrections: refreshCorrections };
const POLL = 1000;

const current = () => Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "train";

function showView() {
  // A sign-in link that is opened again must not leave the token in the address.
  if (location.hash.startsWith("#token=")) history.replaceState(null, "", location.pathname);
  for (const name of Object.keys(VIEWS)) {
    byId(`${name}-view`).hidden = name !== current();
    document.querySelector(`.tabs [href="#${name}"]`).ariaCurrent = String(name === current());
  }
  return VIEWS[current()]();
}

/** The review grid is left alone: it must not shift under the operator's hands. */
async function poll(hadFailed) {
  let failed = false;
  try {
    if (!document.hidden && current() !== "corrections") await VIEWS[current()]();
    if (hadFailed) showProblem(byId("problem"), null);
  } catch (error) {
    failed = true;
    showProblem(byId("problem"), error.message);
  }
  setTimeout(poll, POLL, failed);
}

setUpTheme(byId("theme"));
byId("sign-out").onclick = reporting(() => send("POST", "/admin/sign-out", undefined, CSRF).then(() => location.reload()));
reporting(async () => {
  const recipes = await api("GET", "/recipes");
  setUpForm(recipes, showJob);
  setUpVersions(Object.keys(recipes));
  setUpCorrections();
  addEventListener("hashchange", reporting(showView));
  setTimeout(poll, POLL);
  await showView();
})();
