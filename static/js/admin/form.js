import { byId, showProblem } from "../dom.js";
import { api, options, reporting } from "./common.js";

const NUMBERS = ["from_version", "epochs", "learning_rate", "batch_size", "noise", "seed"];
const ABOUT = {
  "fine-tune": "A quick pass over the live version, with the approved corrections.",
  shipped: "How the shipped weights were made, from new weights. It takes minutes to an hour.",
  paper: "The paper's SGD with decay and momentum on plain MNIST. The gate will probably turn it down.",
  blog: "The blog's full-batch descent, counted in iterations. The gate will probably turn it down.",
};

function markProblem(field, message) {
  showProblem(byId(`${field}-problem`), message);
  byId(field).ariaInvalid = String(Boolean(message));
}

/** Text that is no number goes to the server as it is, which then names the problem. */
function numberIn(field) {
  const text = byId(field).value.trim();
  const number = Number(byId(field).inputMode === "decimal" ? text.replace(",", ".") : text);
  return text === "" ? null : Number.isFinite(number) ? number : text;
}

export function setUpForm(recipes, onStart) {
  const chosen = () => recipes[byId("model").value][byId("recipe").value];

  function fillIn() {
    const recipe = chosen();
    for (const field of [...NUMBERS, "loss"]) {
      byId(field).value = recipe[field] ?? "";
      markProblem(field, null);
    }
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
    const job = Object.fromEntries([...["model", "recipe", "loss"].map((field) => [field, byId(field).value]), ...NUMBERS.map((field) => [field, numberIn(field)])]);
    for (const field of NUMBERS) markProblem(field, null);
    try {
      onStart(await api("POST", "/jobs", job));
    } catch (error) {
      if (!NUMBERS.includes(error.field)) throw error;
      markProblem(error.field, error.message.replace(`${error.field}: `, ""));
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
