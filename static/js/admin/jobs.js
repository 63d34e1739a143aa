import { byId, element, redraw, setText, showIf, showProblem } from "../dom.js";
import { last } from "../state.js";
import { api, reporting } from "./api.js";
import { curveChart } from "./charts.js";
import { counted, score, spaced, when } from "./common.js";
import { go, linkTo, load, pageQuery, showPager } from "./loading.js";
import { comparisonTable, resultFigures } from "./results.js";
import { state, update } from "./state.js";

const isOpen = (job) => ["queued", "running"].includes(job.state);
const isImport = (job) => job.recipe.name === "imported";

export async function openJob({ id }, changes = {}) {
  await go({ view: "train", job: id, ...changes }, "before" in changes ? state.earlierPages : []);
  byId("job-title").focus({ preventScroll: true });
  byId("job").scrollIntoView({ block: "start" });
}

async function fetchJob(id) {
  if (!id || state.unknownJobs.includes(id)) return null;
  return api("GET", `/jobs/${id}`).catch((error) => {
    if (!["unknown_job", "not_found"].includes(error.code)) throw error;
    update({ unknownJobs: [...state.unknownJobs, id] });
    return null;
  });
}

/** The version may have been deleted since; the gate's table is the job's own. */
function fetchResult({ id, model, version }) {
  if (!version || (state.job?.id === id && state.job.version)) return version && state.job.result;
  return api("GET", `/models/${model}/versions/${version}`).catch((error) => (error.isPassing ? Promise.reject(error) : null));
}

export async function loadJobs() {
  const history = await api("GET", `/jobs?${pageQuery()}`);
  const id = state.address.job ?? history.jobs[0]?.id;
  const [job, overlay] = await Promise.all([id, state.address.overlay === id ? null : state.address.overlay].map(fetchJob));
  const unknownJobs = state.unknownJobs.filter((unknown) => !history.jobs.some((each) => each.id === unknown));
  return { history, unknownJobs, job: job && { ...job, overlay, result: await fetchResult(job) } };
}

function outcome(job) {
  if (job.state === "running") return `Running, ${Math.round(100 * job.progress)}%`;
  if (job.state !== "succeeded") return { queued: "Waiting", failed: "Failed", cancelled: "Cancelled" }[job.state];
  return `Version ${job.version} ${job.promoted ? "went live" : isImport(job) ? "was imported" : "did not go live"}`;
}

function timeLeft(seconds) {
  if (seconds === null) return "Preparing the data…";
  if (seconds < 1) return "Checking the result…";
  return seconds < 90 ? `About ${Math.ceil(seconds)} s left.` : `About ${Math.round(seconds / 60)} min left.`;
}

function settingsOf(job) {
  if (isImport(job)) return "From w12.mat and w23.mat";
  const { optimiser, epochs, learning_rate: rate, batch_size: batch, noise, seed, loss } = job.recipe;
  const length = optimiser === "full_batch" ? [counted(epochs, "iteration")] : [counted(epochs, "epoch"), `batch size ${batch}`];
  const start = job.parent ? `From version ${job.parent}` : "From new weights";
  return [start, ...length, `learning rate ${rate}`, `noisy share ${noise}`, `seed ${seed}`, spaced(loss)].join(" · ");
}

function historyRow(job, { job: current, address: { overlay, before } }) {
  const open = element("button", { className: "quiet", onclick: () => openJob(job, { before }) }, `Job ${job.id}`);
  const onchange = () => go({ overlay: job.id === overlay ? null : job.id, before }, state.earlierPages);
  const tick = element("input", { type: "checkbox", checked: job.id === overlay, disabled: job.id === current?.id, "aria-label": `Overlay job ${job.id}`, onchange });
  const cells = [open, outcome(job), job.model, job.recipe.name, when(job.created), tick];
  return element("tr", { className: job.id === current?.id ? "chosen" : "" }, cells.map((cell) => element("td", {}, cell)));
}

function showJob(job) {
  setText(byId("job-title"), `Job ${job.id}: ${job.model}, ${job.recipe.name}`);
  setText(byId("job-settings"), settingsOf(job));
  for (const id of ["cancel", "job-progress"]) showIf(id, isOpen(job));
  byId("cancel").onclick = reporting(() => api("POST", `/jobs/${job.id}/cancel`).then(load));
  byId("job-progress").value = job.progress;
  setText(byId("job-state"), `${outcome(job)}. ${job.state === "running" ? timeLeft(job.seconds_left) : (job.reason ?? "")}`);
  byId("job-state").className = job.promoted || (job.version && isImport(job)) ? "good" : job.reason ? "bad" : "";
  const { id, model, version, result, comparison } = job;
  redraw(byId("job-version"), [id, result], () => [result && element("a", linkTo({ view: "versions", network: model, version }), `Show version ${version}`)]);
  const jobs = job.overlay ? [job, job.overlay] : [job];
  const figure = (value) => String(+value.toPrecision(3));
  redraw(byId("curves"), [JSON.stringify(jobs.map((each) => [each.id, each.curve]))], () =>
    jobs.some((each) => each.curve?.length)
      ? [curveChart("Loss", "loss", jobs, figure), curveChart("Validation accuracy", "accuracy", jobs, score), curveChart("Learning rate", "rate", jobs, figure)]
      : [],
  );
  redraw(byId("job-result"), [id, version], () => [comparison && comparisonTable(comparison), ...(result ? resultFigures(result) : [])]);
}

export function showJobs({ history, job, address, unknownJobs }) {
  if (!history) return;
  const isChosen = job && (address.job ?? job.id) === job.id;
  showIf("no-worker", !history.worker && !history.missing_extra);
  showProblem(byId("missing-extra"), history.missing_extra);
  showProblem(byId("no-job"), unknownJobs.includes(address.job) ? `There is no job ${address.job}. Choose one from the history.` : null);
  showIf("job", isChosen);
  if (isChosen) showJob(job);
  showPager("history", last(history.jobs)?.id, history.more);
  redraw(byId("history"), [job?.id, address, ...history.jobs.flatMap((each) => [each.id, outcome(each)])], () =>
    history.jobs.length ? history.jobs.map((each) => historyRow(each, state)) : [element("tr", {}, element("td", { colSpan: 6, className: "muted" }, "No jobs yet."))],
  );
}
