export const ROOT = document.documentElement.dataset.root;
const PATIENCE = 120_000;

/** Resolves to the JSON reply, or rejects with the API's error: { code, message, field }. */
export async function send(method, path, body, headers = {}) {
  const isJson = body !== undefined && !(body instanceof Blob || body instanceof FormData);
  let response;
  try {
    response = await fetch(ROOT + path, {
      method,
      body: isJson ? JSON.stringify(body) : body,
      headers: isJson ? { "Content-Type": "application/json", ...headers } : headers,
      signal: AbortSignal.timeout(PATIENCE),
    });
  } catch {
    throw { code: "offline", message: "The server did not answer." };
  }
  const content = await response.json().catch(() => null);
  if (response.ok && content) return content;
  throw content?.error ?? { code: "http", message: `HTTP ${response.status}` };
}
