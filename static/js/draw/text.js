import { byId } from "../dom.js";

export const setup = JSON.parse(byId("setup").textContent);

export const say = (key, ...values) => (setup.text[key] ?? key).replace(/\{(\d)\}/g, (_, index) => values[index]);

export function explain(error) {
  if (error.code === "offline") return say("offline");
  return setup.text[`error_${error.code}`] ?? say("failed", error.message);
}
