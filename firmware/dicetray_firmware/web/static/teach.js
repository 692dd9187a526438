// Beginning a lesson. Its steps are shown at the table, with the camera's view.

import { closeDialog, openDialog } from "./dialog.js";
import { button, capital, el } from "./dom.js";
import { faceRow } from "./faces.js";
import { act, mayPlay, tray } from "./link.js";

export function teach() {
  if (!mayPlay()) return;
  const { camera, dice, game } = tray.state;
  const step = (name) => async () => (await act("/page/teach", { step: name })) && closeDialog();
  openDialog(
    "Teach your dice",
    el("div", { class: "row entered" }, faceRow(dice.faces)),
    el("p", {}, `If the tray often asks about the dice that you play ${capital(game)} with, show it the set.`),
    el("p", {}, "It asks for each face in turn. Lay the dice in the tray with that face up and take a picture, five times, moving them in between."),
    el("p", {}, "Then it tests itself, and keeps the lesson only if it reads well. The game waits meanwhile."),
    camera === "real"
      ? el("div", { class: "row spread wrap" }, button("Forget the last lesson", step("forget")), button("Begin", step("begin"), { class: "primary" }))
      : el("p", { class: "soft" }, "This needs a real camera, and the tray is running without one."),
  );
}
