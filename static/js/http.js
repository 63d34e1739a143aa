import { element } from "./dom.js";
import { setup } from "./text.js";

export const ROOT = document.documentElement.dataset.root;
const PATIENCE = 120_000;
const OFFLINE = { code: "offline", message: "The server did not answer.", isPassing: true };

function checkSize(...files) {
  if (files.reduce((sum, file) => sum + file.size, 0) <= setup.largest) return;
  throw { code: "body_too_large", message: `The file is larger than ${setup.largest >> 20} MiB.` };
}

function encoded(body) {
  if (body instanceof Blob) {
    checkSize(body);
    return [body, { "Content-Type": "application/octet-stream" }];
  }
  if (body instanceof FormData) {
    checkSize(...body.values());
    return [body, {}];
  }
  return body === undefined ? [body, {}] : [JSON.stringify(body), { "Content-Type": "application/json" }];
}

function offline() {
  throw OFFLINE;
}

/**
 * Resolves to a good response, or rejects with the API's error: { code, message, field }.
 * `isPassing` is set on an error that trying again may cure.
 */
async function request(method, path, content, { headers, stopper = new AbortController() } = {}) {
  const [body, type] = encoded(content);
  // A file on a slow network takes as long as it takes.
  const timer = content instanceof Blob || content instanceof FormData ? null : setTimeout(() => stopper.abort(), PATIENCE);
  const response = await fetch(ROOT + path, { method, body, headers: { ...type, ...headers }, signal: stopper.signal })
    .catch(offline)
    .finally(() => clearTimeout(timer));
  if (response.ok) return response;
  const { status } = response;
  // A proxy answers with a page of its own.
  const fallback = { code: status === 413 ? "body_too_large" : "http", message: `The server answered with HTTP ${status}.` };
  const answer = await response.json().catch(() => null);
  throw { ...(answer?.error ?? fallback), isPassing: status === 429 || status >= 500 };
}

export const send = async (...parts) => (await request(...parts)).json().catch(offline);

/** Yields each line of a reply in JSON Lines as it arrives. */
export async function* sendForLines(...parts) {
  const reader = (await request(...parts)).body.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (;;) {
    const { done, value } = await reader.read().catch(offline);
    if (done) return;
    const lines = (rest + decoder.decode(value, { stream: true })).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** Saves a reply as a file. Unlike a link, a failure leaves the page where it is. */
export async function download(name, ...parts) {
  const href = URL.createObjectURL(await (await request(...parts)).blob().catch(offline));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), PATIENCE);
}
