// Importing and exporting corrections. One line tells of the last of them, whether it worked or not.
import { byId, enableIf, showNotice } from "../dom.js";
import { api, fetchFile } from "./api.js";
import { reloadListing } from "./reviewing.js";
import { update } from "./state.js";

const NAMED = 5;

const transferring = (doing, failed, action) => async (event) => {
  event.preventDefault();
  update({ isTransferring: true, transfer: { text: doing } });
  const transfer = await action(event).catch((error) => ({ text: `${failed} ${error.message}`, isBad: true }));
  update({ isTransferring: false, transfer });
};

async function importSamples({ target }) {
  const as = byId("approve-import").checked ? "approved" : "pending";
  const { added, known, conflicts, left_out: leftOut } = await api("POST", `/corrections/import?state=${as}`, new FormData(target));
  reloadListing();
  const kept = listed("Stored already under another label, which was kept", conflicts);
  const unread = listed("Left out", leftOut.map(({ name, reason }) => `${name} (${reason})`));
  return { text: `${added.toLocaleString()} added, ${known.toLocaleString()} known already.${kept}${unread}` };
}

function listed(title, names) {
  const more = names.length > NAMED ? `; and ${(names.length - NAMED).toLocaleString()} more` : "";
  return names.length ? ` ${title}: ${names.slice(0, NAMED).join("; ")}${more}.` : "";
}

async function exportSamples(which, adjective) {
  const { counts } = await api("GET", `/corrections?state=${which}`);
  if (!counts[which]) return { text: `There are no ${adjective} corrections to export.`, isBad: true };
  const name = `corrections-${adjective}.jsonl`;
  await fetchFile(name, `/corrections/export?state=${which}`);
  return { text: `Exported as ${name}.` };
}

export function showTransfer({ transfer, isTransferring }) {
  showNotice(byId("transfer"), transfer);
  for (const id of ["import", "export-waiting", "export-approved"]) enableIf(id, !isTransferring);
}

export function setUpTransfer() {
  byId("import-samples").onsubmit = transferring("Importing…", "The import failed.", importSamples);
  for (const [which, adjective] of [["pending", "waiting"], ["approved", "approved"]]) {
    byId(`export-${adjective}`).onclick = transferring("Exporting…", "The export failed.", () => exportSamples(which, adjective));
  }
}
