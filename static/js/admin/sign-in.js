import { byId, showProblem } from "../dom.js";
import { send } from "../http.js";
import { setUpTheme } from "../theme.js";

async function signIn(token) {
  try {
    await send("POST", "/admin/sign-in", { token });
    location.reload();
  } catch (error) {
    showProblem(byId("problem"), error.message);
  }
}

function useLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(null, "", location.pathname);
  signIn(token);
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(byId("token").value);
});
addEventListener("hashchange", useLink);
setUpTheme(byId("theme"));
useLink();
