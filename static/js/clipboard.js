import { element } from "./dom.js";

/**
 * Copies { type: content } and says whether that worked. The newer clipboard API is missing
 * outside secure contexts, which a phone on the local network is.
 */
export function copy(contents) {
  const focused = document.activeElement;
  // Safari copies only while something is selected.
  const source = element("textarea", { className: "unseen", value: " ", readOnly: true });
  source.addEventListener("copy", (event) => {
    event.preventDefault();
    for (const [type, content] of Object.entries(contents)) event.clipboardData.setData(type, content);
  });
  document.body.append(source);
  source.focus({ preventScroll: true });
  source.setSelectionRange(0, 1);
  const isCopied = document.execCommand("copy");
  source.remove();
  focused?.focus({ preventScroll: true });
  return isCopied;
}
