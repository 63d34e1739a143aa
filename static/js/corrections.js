import { crop } from "./crops.js";
import { send } from "./http.js";
import { explain, say } from "./text.js";

const CROP_HEIGHT = 128;
const BATCH = 200;

export const croppedSample = (picture, box, turn, label) => ({ image: crop(picture, box, turn, CROP_HEIGHT).toDataURL(), label, number: true });

/** Sends labelled samples. Resolves to a notice for the user, and whether each was stored. */
export async function sendCorrections(samples) {
  const outcomes = [];
  try {
    while (outcomes.length < samples.length) {
      const instances = samples.slice(outcomes.length, outcomes.length + BATCH);
      outcomes.push(...(await send("POST", "/corrections", { instances })).corrections);
    }
  } catch (error) {
    outcomes.push({ error });
  }
  const stored = samples.map((_, index) => outcomes[index]?.status === "stored");
  return { stored, notice: noticeOf(outcomes, stored) };
}

function noticeOf(outcomes, stored) {
  const count = stored.filter(Boolean).length;
  const refused = outcomes.find(({ status }) => status !== "stored");
  if (!refused) return { text: count > 1 ? say("thanks_many", count) : say("thanks") };
  const reason = refused.error ? explain(refused.error) : say("labelled_already", refused.label ?? say("none_of_these"));
  return { text: count ? say("partly_sent", count, stored.length, reason) : say("not_sent", reason), isBad: true };
}
