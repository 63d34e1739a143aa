import { byId, showProblem } from "../dom.js";
import { send } from "../http.js";

/** The token of a sign-in link, or null for other text. */
const tokenIn = (link) => new URLSearchParams(link.trim().split("#")[1]).get("token");

async function signIn(token) {
  try {
    await send("POST", "/admin/sign-in", { token });
    location.reload();
  } catch (error) {
    showProblem(byId("problem"), error.code === "unauthorized" ? "That is not the admin token." : error.message);
  }
}

function useLink() {
  const token = tokenIn(location.hash);
  if (!token) return;
  history.replaceState(null, "", location.pathname + location.search);
  signIn(token);
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(tokenIn(byId("token").value) ?? byId("token").value);
});
// Until now the form would have been sent as a plain request, which the server refuses.
byId("token").disabled = byId("enter").disabled = false;
byId("token").focus();
addEventListener("hashchange", useLink);
useLink();
