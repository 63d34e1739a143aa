import { byId, element, enableIf, once, redraw, setValue } from "../dom.js";
import { ROOT } from "../http.js";
import { last } from "../state.js";
import { api, fetchFile, reporting } from "./api.js";
import { counted, options, score, spaced, when } from "./common.js";
import { startJob } from "./form.js";
import { go, load, pageQuery, showPager } from "./loading.js";
import { state } from "./state.js";

const chosenNetwork = () => Object.keys(state.recipes).find((name) => name === state.address.network) ?? Object.keys(state.recipes)[0];

export const loadVersions = async () => ({ versions: await api("GET", `/models/${chosenNetwork()}/versions?${pageQuery()}`) });

function fileLink(model, number, file) {
  const path = `/models/${model}/versions/${number}/${file}`;
  const isWholeName = file.includes(".");
  const onclick = reporting((event) => {
    event.preventDefault();
    return fetchFile(isWholeName ? file : `${model}-${number}.${file}`, path);
  });
  return element("a", { href: `${ROOT}/admin/api${path}`, onclick }, isWholeName ? file : `.${file}`);
}

function versionCard({ model, number, origin, created, objection, usable, was_live: wasLive, summary }, live) {
  const force = Boolean(objection) && !wasLive;
  const act = (label, question, ...request) =>
    element("button", { onclick: reporting(once(() => (!question || confirm(question)) && api(...request).then(load))) }, label);
  const label = force ? "Override the gate" : number < live && wasLive ? "Roll back" : "Make live";
  const actions = number === live ? [] : [
    usable && act(label, force && `${objection}\n\nMake it live anyway?`, "POST", `/models/${model}/promote`, { version: number, force }),
    origin !== "shipped" && act("Delete", `Delete version ${number} for good?`, "DELETE", `/models/${model}/versions/${number}`),
  ];
  const files = ["keras", "tflite", ...(model === "feedforward" ? ["w12.mat", "w23.mat"] : [])];
  const { name, seed } = summary.recipe;
  const extra = summary.data.extra_samples;
  const making = [name, seed !== undefined && `seed ${seed}`, summary.parent && `from version ${summary.parent}`, extra && counted(extra, "correction"), when(created)];
  const scores = Object.entries(summary.validation).map(([slice, share]) => `${spaced(slice)} ${score(share)}`);
  return element(
    "article",
    { className: number === state.address.version ? "version chosen" : "version", "aria-label": `Version ${number}` },
    element("div", { className: "row" }, element("strong", {}, `Version ${number}`), number === live && element("span", { className: "badge good" }, "live"), element("span", { className: "end" }), actions),
    element("p", { className: "muted small" }, making.filter(Boolean).join(" · ")),
    element("p", { className: "small" }, `Validation: ${scores.join(" · ")}`),
    Boolean(objection) && element("p", { className: "bad small" }, objection),
    !usable && element("p", { className: "muted small" }, "An earlier release made this version, and this one cannot run it."),
    element("p", { className: "row small" }, files.map((file) => fileLink(model, number, file))),
  );
}

export function showVersions({ versions: listing, isStarting }) {
  setValue(byId("versions-model"), chosenNetwork());
  enableIf("start-import", !isStarting);
  showPager("versions", listing && last(listing.versions)?.number, listing?.more);
  redraw(byId("version-list"), [JSON.stringify(listing)], () => {
    requestAnimationFrame(() => document.querySelector(".version.chosen")?.scrollIntoView({ block: "nearest" }));
    return listing?.versions.map((version) => versionCard(version, listing.live)) ?? [element("p", { className: "muted" }, "Loading…")];
  });
}

export function setUpVersions(models) {
  byId("versions-model").replaceChildren(...options(models));
  byId("versions-model").onchange = ({ target }) => go({ network: target.value, version: null });
  byId("import-mat").onsubmit = reporting(({ target }) => startJob("/models/feedforward/import", new FormData(target)));
}
