// Verdicts are kept by format and text, so one can never be shown beside another text.
import { send } from "./http.js";
import { say, setup } from "./text.js";

const keyOf = ({ format, text }) => `${format} ${text}`;

/** { valid, reason }, or undefined while the server has not been asked. */
export const verdictOn = (verdicts, entry) => verdicts.get(keyOf(entry));

/** Resolves to the verdicts on entries { format, text }, as pairs for a Map. */
export async function judge(entries) {
  const pairs = [];
  for (const format of new Set(entries.map((entry) => entry.format))) {
    const texts = [...new Set(entries.filter((entry) => entry.format === format).map((entry) => entry.text))];
    const { checks } = await send("POST", "/check", { format, texts });
    checks.forEach(({ valid, problem }, index) => {
      const reason = valid ? say("valid") : say("invalid", setup.text[`problem_${problem}`] ?? say(`problem_${format}`));
      pairs.push([keyOf({ format, text: texts[index] }), { valid, reason }]);
    });
  }
  return pairs;
}
