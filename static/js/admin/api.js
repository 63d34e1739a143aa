import { download, send } from "../http.js";
import { update } from "./state.js";

const headers = { "X-CSRF-Token": document.querySelector("[name=csrf-token]").content };

/** The same address shows the sign-in form once the sign-in has ended, and this view again after it. */
function signInIfNeeded(error) {
  if (["unauthorized", "csrf"].includes(error.code)) location.reload();
  throw error;
}

export const api = (method, path, body) => send(method, `/admin/api${path}`, body, { headers }).catch(signInIfNeeded);

export const fetchFile = (name, path) => download(name, "GET", `/admin/api${path}`).catch(signInIfNeeded);

export const signOut = () => send("POST", "/admin/sign-out", undefined, { headers }).then(() => location.reload(), signInIfNeeded);

/** A message without the name of the field that it starts with, as a sentence. */
export function sentence({ message, field }) {
  const text = field && message.startsWith(`${field}: `) ? message.slice(field.length + 2) : message;
  return text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}

/** Wraps what the operator sets off, so that a failure shows at the top of the page. */
export const reporting = (action) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  try {
    update({ problem: null });
    await action(event);
  } catch (error) {
    update({ problem: error.message });
  }
};
