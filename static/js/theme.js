const root = document.documentElement;

function remembered(action) {
  try {
    return action(localStorage);
  } catch {
    return null; // storage is blocked, so the choice lasts for this page only
  }
}

/** Follows the system until the button is pressed. */
export function setUpTheme(button, onChange = () => {}) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  root.dataset.theme = remembered((storage) => storage.getItem("theme")) ?? "";
  system.addEventListener("change", onChange);
  button.addEventListener("click", () => {
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : system.matches;
    root.dataset.theme = isDark ? "light" : "dark";
    remembered((storage) => storage.setItem("theme", root.dataset.theme));
    onChange();
  });
}
