// Pairing this device, with the code on the tray's display.

import { closeDialog, openDialog, toast } from "./dialog.js";
import { $, button, el } from "./dom.js";
import { ask, on, reconnect, tray } from "./link.js";

function pair() {
  const code = el("input", { class: "code", inputmode: "numeric", autocomplete: "off", autofocus: true, "aria-label": "Code" });
  const showCode = () => ask("/api/pairing", {});
  const onsubmit = async (event) => {
    event.preventDefault();
    if (!(await ask("/api/pair", { code: code.value }))) return code.select();
    closeDialog();
    toast("Paired. You can play from this device.");
    reconnect();
  };
  openDialog(
    "Pair this device",
    el("p", {}, "Anyone may watch the scores. To play or to see the camera, type the code that the tray’s own display shows now."),
    el("form", { class: "stack", onsubmit }, code, el("div", { class: "row spread" }, button("Show it again", showCode), el("button", { class: "primary" }, "Pair"))),
  );
  showCode();
}

$("#open-pairing").onclick = pair;
on("unpaired", pair);
on("change", () => ($("#open-pairing").hidden = tray.paired));
