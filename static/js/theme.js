// Not a module: it must run before the first paint, or a dark page flashes white.
{
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");

  const remembered = (action) => {
    try {
      return action(localStorage);
    } catch {
      return null; // storage is blocked, so the choice lasts for this page only
    }
  };
  const show = (theme) => {
    root.dataset.theme = theme ?? (system.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  };
  const showChosen = () => show(remembered((storage) => storage.getItem("theme")));

  showChosen();
  system.addEventListener("change", showChosen);
  addEventListener("click", ({ target }) => {
    if (target.id !== "theme") return;
    show(root.dataset.theme === "dark" ? "light" : "dark");
    remembered((storage) => storage.setItem("theme", root.dataset.theme));
  });
}
