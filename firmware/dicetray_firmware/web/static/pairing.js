// Pairing this device, with the code on the tray's display or in its QR code.

import { closeDialog, openDialog, toast } from "./dialog.js";
import { $, button, el } from "./dom.js";
import { say, sayIn } from "./language.js";
import { ask, on, connect, tray } from "./link.js";

const scanned = new URLSearchParams(location.hash.slice(1)).get("pair");

/** Whether the page was opened by the QR code, and so is meant to be the camera. */
export const invited = scanned !== null;

async function acceptInvitation() {
  history.replaceState(null, "", location.pathname);
  if (await ask("/api/pair", { code: scanned })) connect();
}

function pair() {
  const code = el("input", { class: "code", inputmode: "numeric", autocomplete: "off", autofocus: true, "aria-label": sayIn("pairing", "Code") });
  const showCode = () => ask("/api/pairing", {});
  const onsubmit = async () => {
    if (!(await ask("/api/pair", { code: code.value }))) return code.select();
    closeDialog();
    toast(say("Paired. You can play from this device."));
    connect();
  };
  openDialog(
    say("Pair this device"),
    el("p", {}, say("Anyone may watch the scores. To play or to see the camera, type the code that the tray’s own display shows now.")),
    el("form", { class: "stack", onsubmit }, code, el("div", { class: "row spread" }, button(say("Show it again"), showCode), el("button", { class: "primary" }, say("Pair")))),
  );
  showCode();
}

if (invited) acceptInvitation();
// A second scan may land in this same tab.
addEventListener("hashchange", () => location.hash.startsWith("#pair=") && location.reload());
$("#open-pairing").onclick = pair;
on("unpaired", pair);
on("change", () => ($("#open-pairing").hidden = tray.paired));
