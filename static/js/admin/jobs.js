import { byId, element } from "../dom.js";
import { curveChart } from "./charts.js";
import { api, Pager, redraw, reporting, score, when } from "./common.js";
import { comparisonTable, resultFigures } from "./results.js";

const pager = new Pager("history", refreshJobs);
const isOpen = (job) => ["queued", "running"].includes(job.state);
let turn = 0;

/** The chosen jobs live in the address, so a reload keeps them. */
function chosen(name, id) {
  const query = new URLSearchParams(location.search);
  if (id !== undefined) {
    if (id) query.set(name, id);
    else query.delete(name);
    history.replaceState(null, "", `?${query}#train`);
  }
  return Number(query.get(name)) || null;
}

export function showJob(job) {
  chosen("job", job.id);
  pager.reset();
  dispatchEvent(new Event("hashchange"));
}

function outcome(job) {
  if (job.state === "running") return `Running, ${Math.round(100 * job.progress)}%`;
  if (job.state === "succeeded") return job.promoted ? `Version ${job.version} went live` : `Version ${job.version} did not go live`;
  return { queued: "Waiting", failed: "Failed", cancelled: "Cancelled" }[job.state];
}

function timeLeft(seconds) {
  if (seconds === null) return "Preparing the data…";
  if (seconds < 1) return "Checking the result…";
  return seconds < 90 ? `About ${Math.ceil(seconds)} s left.` : `About ${Math.round(seconds / 60)} min left.`;
}

function historyRow(job, current, overlay) {
  const pick = (name, id) => reporting(() => (chosen(name, id), refreshJobs()));
  const open = element("button", { className: "quiet", onclick: pick("job", job.id) }, `Job ${job.id}`);
  const isOverlaid = job.id === overlay;
  const tick = { type: "checkbox", checked: isOverlaid, disabled: job.id === current, "aria-label": `Overlay job ${job.id}` };
  const cells = [open, job.model, job.recipe.name, when(job.created), outcome(job), element("input", { ...tick, onchange: pick("overlay", isOverlaid ? null : job.id) })];
  return element("tr", { className: job.id === current ? "chosen" : "" }, cells.map((cell) => element("td", {}, cell)));
}

async function drawJob(job, overlay) {
  byId("job-title").textContent = `Job ${job.id}: ${job.model}, ${job.recipe.name}`;
  byId("cancel").hidden = byId("job-progress").hidden = !isOpen(job);
  byId("cancel").onclick = reporting(() => api("POST", `/jobs/${job.id}/cancel`).then(refreshJobs));
  byId("job-progress").value = job.progress;
  byId("job-state").textContent = `${outcome(job)}. ${job.state === "running" ? timeLeft(job.seconds_left) : (job.reason ?? "")}`;
  byId("job-state").className = job.promoted ? "good" : job.reason ? "bad" : "";
  const jobs = overlay ? [job, overlay] : [job];
  const figure = (value) => String(+value.toPrecision(3));
  redraw(byId("curves"), jobs.map(({ id, curve }) => [id, curve]), () =>
    jobs.some((each) => each.curve?.length)
      ? [curveChart("Loss", "loss", jobs, figure), curveChart("Validation accuracy", "accuracy", jobs, score), curveChart("Learning rate", "rate", jobs, figure)]
      : [],
  );
  const result = byId("job-result");
  if (result.drawnFrom === JSON.stringify([job.id, job.version])) return;
  // The version may have been deleted since; the gate's table is the job's own.
  const version = job.version && (await api("GET", `/models/${job.model}/versions/${job.version}`).catch(() => null));
  redraw(result, [job.id, job.version], () => [...(job.comparison ? [comparisonTable(job.comparison)] : []), ...(version ? resultFigures(version) : [])]);
}

export async function refreshJobs() {
  const own = ++turn;
  const { jobs, more, worker } = await api("GET", `/jobs?${pager.query}`);
  const current = chosen("job") ?? jobs[0]?.id;
  const overlay = chosen("overlay") === current ? null : chosen("overlay");
  const [job, other] = await Promise.all([current, overlay].map((id) => id && api("GET", `/jobs/${id}`)));
  if (own !== turn) return;
  byId("no-worker").hidden = worker;
  byId("job").hidden = !job;
  pager.update(jobs.at(-1)?.id, more);
  redraw(byId("history"), [jobs.map((each) => [each.id, outcome(each)]), current, overlay], () =>
    jobs.length ? jobs.map((each) => historyRow(each, current, overlay)) : [element("tr", {}, element("td", { colSpan: 6, className: "muted" }, "No jobs yet."))],
  );
  if (job) await drawJob(job, other);
}
