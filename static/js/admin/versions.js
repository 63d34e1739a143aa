import { byId, element } from "../dom.js";
import { ROOT } from "../http.js";
import { api, options, Pager, redraw, reporting, score, when } from "./common.js";
import { showJob } from "./jobs.js";

const pager = new Pager("versions", refreshVersions);

function versionCard({ model, number, origin, created, objection, was_live: wasLive, summary }, live) {
  const path = `/models/${model}/versions/${number}`;
  const force = Boolean(objection) && !wasLive;
  const act = (label, question, ...request) =>
    element("button", { onclick: reporting(async () => (!question || confirm(question)) && api(...request).then(refreshVersions)) }, label);
  const label = force ? "Override the gate" : number < live && wasLive ? "Roll back" : "Make live";
  const actions = number === live ? [] : [
    act(label, force && `${objection}\n\nMake it live anyway?`, "POST", `/models/${model}/promote`, { version: number, force }),
    origin !== "shipped" && act("Delete", `Delete version ${number} for good?`, "DELETE", path),
  ];
  const files = ["keras", "tflite", ...(model === "feedforward" ? ["w12.mat", "w23.mat"] : [])];
  const { name, seed } = summary.recipe;
  const making = [name, seed !== undefined && `seed ${seed}`, summary.parent && `from version ${summary.parent}`, summary.data.extra_samples && `${summary.data.extra_samples} corrections`, when(created)];
  const scores = Object.entries(summary.validation).map(([slice, share]) => `${slice.replaceAll("_", " ")} ${score(share)}`);
  return element(
    "article",
    { className: "version", "aria-label": `Version ${number}` },
    element("div", { className: "row" }, element("strong", {}, `Version ${number}`), number === live && element("span", { className: "badge good" }, "live"), element("span", { className: "end" }), actions),
    element("p", { className: "muted small" }, making.filter(Boolean).join(" · ")),
    element("p", { className: "small" }, `Validation: ${scores.join(" · ")}`),
    Boolean(objection) && element("p", { className: "bad small" }, objection),
    element("p", { className: "row small" }, files.map((file) => element("a", { href: `${ROOT}/admin/api${path}/${file}` }, file.includes(".") ? file : `.${file}`))),
  );
}

export async function refreshVersions() {
  const model = byId("versions-model").value;
  const listing = await api("GET", `/models/${model}/versions?${pager.query}`);
  if (model !== byId("versions-model").value) return;
  pager.update(listing.versions.at(-1)?.number, listing.more);
  redraw(byId("version-list"), listing, () => listing.versions.map((version) => versionCard(version, listing.live)));
}

export function setUpVersions(models) {
  byId("versions-model").replaceChildren(...options(models));
  byId("versions-model").onchange = reporting(() => (pager.reset(), refreshVersions()));
  byId("import-mat").onsubmit = reporting(async (event) => showJob(await api("POST", "/models/feedforward/import", new FormData(event.target))));
}
