// Locking the tray as a kiosk, with a PIN that unlocks it again.

import { closeDialog, complain, openDialog, toast } from "./dialog.js";
import { el, labelled } from "./dom.js";
import { say } from "./language.js";
import { ask } from "./link.js";
import { fieldsFor, inMinutes, openSection } from "./tray-parts.js";

const pinField = (attributes) => el("input", { class: "pin", inputmode: "numeric", autocomplete: "off", required: true, ...attributes });

export function lockKiosk({ values }, back) {
  const [pin, again] = [pinField({ "data-setting": "kiosk" }), pinField()];
  const onsubmit = async () => {
    if (pin.value !== again.value) return complain(say("the two PINs differ"));
    if (!(await ask("/page/kiosk", { on: true, pin: pin.value }))) return;
    closeDialog();
    toast(say("The tray is a kiosk. The PIN unlocks it, under More."));
  };
  openSection(
    back,
    say("Kiosk"),
    el("p", { class: "soft" }, say("A kiosk plays only the game that is on the table now. Its menu, settings and history are locked, and so is all that has been played so far. It learns nothing from corrections.")),
    el(
      "form",
      { class: "stack", onsubmit },
      el(
        "div",
        {},
        fieldsFor(values).choice("idle_minutes", say("Start afresh after"), say("With nobody playing"), [1, 2, 3, 5, 10, 15, 30, 60], inMinutes),
        labelled(say("PIN"), say("4 to 12 digits, to unlock it"), pin),
        labelled(say("The PIN again"), "", again),
      ),
      el("button", { class: "primary" }, say("Lock")),
    ),
  );
}

export async function unlockKiosk(unlocked) {
  const lock = await ask("/page/kiosk");
  if (!lock) return;
  const pin = pinField({ autofocus: true });
  const onsubmit = async () => {
    if (await ask("/page/kiosk", { on: false, pin: pin.value })) unlocked();
    else pin.select();
  };
  openDialog(
    say("The tray"),
    lock.has_pin
      ? el("form", { class: "stack", onsubmit }, labelled(say("PIN"), say("This tray is a kiosk"), pin), el("button", { class: "primary" }, say("Unlock")))
      : el("p", {}, say("This tray was made a kiosk in its settings file, and only that can unlock it.")),
  );
}
