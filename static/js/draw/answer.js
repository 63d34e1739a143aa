import { byId, element, paintRows, percent, redraw, setText, showIf } from "../dom.js";
import { verdictOn } from "../formats.js";
import { say, setup } from "../text.js";
import { linesOf } from "./asking.js";

const SURE = 0.9;

export const isDoubtful = (line, character) => line.status !== "ok" && character?.confidence < SURE;

/** Shows an answer, or the user's `text` in its place. With neither, shows the empty state. */
export function showAnswer({ answer, text, ink }, { format, verdicts, problem }) {
  const isNumber = Boolean(answer?.number) || text !== null;
  showIf("number", isNumber);
  showIf("single", !isNumber);
  showIf("seen-figure", !isNumber);
  const { content, remark, style = "" } = isNumber ? aboutNumber(answer?.number, text) : aboutDigit(answer, ink, problem);
  redraw(byId("answer"), [answer, text], () => content);
  redraw(byId("remark"), [answer, remark], () => [remark]);
  byId("answer").className = `answer ${style}`;
  redraw(byId("verdicts"), [answer, text, format, verdicts], () =>
    isNumber && format ? linesOf(text ?? answer.number.text).map((line) => verdictLine(line, verdictOn(verdicts, { format, text: line }))) : [],
  );
  // The probabilities are those given that the ink is a digit, so they say nothing about other ink.
  showChances(answer?.answers, answer?.status !== "not_a_digit");
  paintRows(byId("seen"), answer?.seen ?? [[0]], 255);
}

function aboutDigit(answer, ink, problem) {
  const unsure = (remark) => ({ content: ["?"], remark, style: "unsure" });
  if (!answer) return { content: [], remark: problem || ink.file || ink.strokes.length ? "" : say("blank") };
  if (answer.status === "blank") return { content: [], remark: say(ink.file ? "no_number" : "blank") };
  if (answer.status === "not_a_digit") return unsure(say(ink.file ? "no_number" : "not_a_digit"));
  const [best, second] = [...answer.probabilities.keys()].sort((a, b) => answer.probabilities[b] - answer.probabilities[a]);
  if (answer.status === "uncertain") return unsure(say("uncertain", best, second));
  const [content, confidence] = [[String(answer.digit)], percent(answer.confidence)];
  if (answer.confidence < SURE) return { content, remark: say("half_sure", confidence, second), style: "unsure" };
  return { content, remark: say("sure", confidence) };
}

function aboutNumber(number, text) {
  const size = (text ?? number.text).length > 4 ? "long" : "";
  if (text !== null && text !== number?.text) return { content: [text], remark: say("edited"), style: `${size} edited` };
  if (!number.lines.length) return { content: ["?"], remark: say("no_number"), style: "unsure" };
  const content = number.lines.flatMap((line) => {
    const characters = line.characters.values();
    const marked = (sign) => (sign !== " " && isDoubtful(line, characters.next().value) ? element("mark", {}, sign) : sign);
    return [...[...line.text].map(marked), "\n"];
  });
  content.pop();
  const confidence = percent(Math.min(...number.lines.map((line) => line.confidence)));
  if (number.status === "ok") return { content, remark: say("sure", confidence), style: size };
  const isAllRead = number.lines.some((line) => line.status !== "ok");
  return { content, remark: isAllRead ? say("please_check", confidence) : say("some_unread"), style: `${size} unsure` };
}

function verdictLine(text, verdict) {
  return element("li", { className: verdict ? (verdict.valid ? "good" : "bad") : "muted" }, `${text}: ${verdict?.reason ?? say("checking")}`);
}

function showChances(answers, isDigit) {
  for (const model of setup.models) {
    setText(document.querySelector(`[data-version="${model}"]`), answers ? `v${answers[model].version}` : "");
    const answer = isDigit ? answers?.[model] : null;
    document.querySelectorAll(`[data-model="${model}"] .chance`).forEach((cell, digit) => {
      const chance = answer?.probabilities?.[digit];
      cell.style.setProperty("--share", chance ?? 0);
      cell.classList.toggle("best", answer?.digit === digit);
      setText(cell.lastElementChild, chance === undefined ? "" : percent(chance, 0));
    });
  }
}
