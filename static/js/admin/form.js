import { byId, enableIf, setAttributes, showProblem } from "../dom.js";
import { api, reporting, sentence } from "./api.js";
import { options } from "./common.js";
import { openJob } from "./jobs.js";
import { state, update } from "./state.js";

const NUMBERS = ["from_version", "epochs", "learning_rate", "batch_size", "noise", "seed"];
const ABOUT = {
  "fine-tune": "A quick pass over the live version, with the approved corrections.",
  shipped: "How the shipped weights were made, from new weights. It takes minutes to an hour.",
  paper: "The paper's SGD with decay and momentum on plain MNIST. The gate will probably turn it down.",
  blog: "The blog's full-batch descent, counted in iterations. The gate will probably turn it down.",
};

export function showForm({ fieldProblem, isStarting }) {
  enableIf("start", !isStarting);
  for (const field of NUMBERS) {
    const isWrong = fieldProblem?.field === field;
    showProblem(byId(`${field}-problem`), isWrong ? fieldProblem.text : null);
    setAttributes(byId(field), { "aria-invalid": isWrong });
  }
}

/** Starts one job, however often it is asked to while the server has not answered. */
export async function startJob(path, body) {
  if (state.isStarting) return;
  update({ isStarting: true, fieldProblem: null });
  try {
    await openJob(await api("POST", path, body));
  } finally {
    update({ isStarting: false });
  }
}

function numberIn(field) {
  const text = byId(field).value.trim();
  const isWhole = byId(field).inputMode !== "decimal";
  const number = Number(isWhole ? text : text.replace(",", "."));
  if (isWhole ? Number.isSafeInteger(number) : Number.isFinite(number)) return text === "" ? null : number;
  throw { field, message: isWhole ? "Enter a whole number" : "Enter a number, such as 0.01" };
}

export function setUpForm(recipes) {
  const chosen = () => recipes[byId("model").value][byId("recipe").value];

  function fillIn() {
    const recipe = chosen();
    for (const field of [...NUMBERS, "loss"]) byId(field).value = recipe[field] ?? "";
    update({ fieldProblem: null });
    const isFullBatch = recipe.optimiser === "full_batch";
    byId("epochs").labels[0].textContent = isFullBatch ? "Iterations" : "Epochs";
    byId("batch_size-field").hidden = isFullBatch;
    byId("loss-field").hidden = byId("noise-field").hidden = !("paper" in recipes[byId("model").value]);
    byId("from_version").placeholder = recipe.name === "fine-tune" ? "the live one" : "new weights";
    byId("about-recipe").textContent = ABOUT[recipe.name] ?? "";
  }

  function listRecipes() {
    byId("recipe").replaceChildren(...options(Object.keys(recipes[byId("model").value])));
    fillIn();
  }

  async function start() {
    try {
      const choices = ["model", "recipe", "loss"].map((field) => [field, byId(field).value]);
      await startJob("/jobs", Object.fromEntries([...choices, ...NUMBERS.map((field) => [field, numberIn(field)])]));
    } catch (error) {
      if (!NUMBERS.includes(error.field)) throw error;
      update({ fieldProblem: { field: error.field, text: sentence(error) } });
      byId(error.field).focus();
    }
  }

  byId("model").replaceChildren(...options(Object.keys(recipes)));
  byId("loss").replaceChildren(...options(["cross_entropy", "squared_error"]));
  byId("model").onchange = listRecipes;
  byId("recipe").onchange = fillIn;
  byId("new-job").onsubmit = reporting(start);
  listRecipes();
}
