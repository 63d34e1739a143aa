import { byId } from "./dom.js";

export const setup = JSON.parse(byId("setup").textContent);

export const say = (key, ...values) => (setup.text[key] ?? key).replace(/\{(\d)\}/g, (_, index) => values[index]);

/** The server's messages are English and meant for programs, so the page has its own. */
export const explain = (error) => say(`error_${error.code}` in setup.text ? `error_${error.code}` : "error_other", setup.largest >> 20);

/** Trims typed text, and gives a number typed on a Chinese keyboard its ordinary characters. */
export function tidy(typed) {
  const plain = typed.normalize("NFKC").replace(/。/g, ".").trim();
  return isNumber(plain) ? plain : typed.trim();
}

/** Whether the line reader has all the characters of a text. */
export const isNumber = (text) => /^[\d .,\-+/:=×÷%()X]{1,64}$/.test(text) && /\d/.test(text);
