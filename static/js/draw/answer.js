import { byId, element, paintRows, percent } from "../dom.js";
import { say, setup } from "./text.js";

const SURE = 0.9;

export function isDoubtful(line, index) {
  return line.characters[index].confidence < SURE || Boolean(line.doubtful?.includes(index));
}

export function showRemark(key) {
  showVerdict([], say(key));
}

/** With no `digit`, shows the empty state. */
export function showAnswer({ digit, number }, isPicture) {
  byId("number").hidden = !number;
  byId("single").hidden = byId("seen-figure").hidden = Boolean(number);
  byId("correct").disabled = !digit?.seen;
  byId("thanks").textContent = "";
  showChances(digit?.answers);
  paintRows(byId("seen"), digit?.seen ?? [[0]], 255);
  if (number) showNumber(number);
  else if (digit?.status === "ok") showVerdict([String(digit.digit)], say("sure", percent(Math.min(digit.confidence, 0.999))));
  else if (digit?.status === "uncertain") showVerdict(["?"], say("uncertain", ...ranked(digit.probabilities)), "unsure");
  else if (isPicture) showRemark("no_number");
  else if (digit?.status === "not_a_digit") showVerdict(["?"], say("not_a_digit"), "unsure");
  else showRemark("blank");
}

const ranked = (chances) => [...chances.keys()].sort((a, b) => chances[b] - chances[a]);

function showVerdict(content, remark, style = "") {
  byId("answer").replaceChildren(...content);
  byId("answer").className = `answer ${style}`;
  byId("remark").textContent = remark;
}

function showChances(answers) {
  for (const model of setup.models) {
    const answer = answers?.[model];
    document.querySelector(`[data-version="${model}"]`).textContent = answer ? `v${answer.version}` : "";
    document.querySelectorAll(`[data-model="${model}"] .chance`).forEach((cell, digit) => {
      const chance = answer?.probabilities?.[digit];
      cell.style.setProperty("--share", chance ?? 0);
      cell.classList.toggle("best", answer?.digit === digit);
      cell.lastElementChild.textContent = chance === undefined ? "" : `${Math.round(100 * chance)}%`;
    });
  }
}

function showNumber({ lines, text }) {
  const content = lines.flatMap((line) => {
    let index = 0;
    const characters = [...line.text].map((text) => (text !== " " && isDoubtful(line, index++) ? element("mark", {}, text) : text));
    const check = "valid" in line ? [element("small", { className: line.valid ? "good" : "bad" }, say(line.valid ? "valid" : "invalid"))] : [];
    return [...characters, ...check, "\n"];
  });
  const confidence = percent(Math.min(...lines.map((line) => line.confidence), 0.999));
  const hasDoubt = content.some((part) => part.tagName === "MARK");
  showVerdict(content.slice(0, -1), say("sure", confidence) + (hasDoubt ? ` · ${say("doubtful")}` : ""), text.length > 4 ? "long" : "");
  Object.assign(byId("text"), { value: text, rows: Math.min(lines.length + 1, 8) });
  byId("copy").textContent = say("copy");
}
