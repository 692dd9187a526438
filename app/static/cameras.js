// The buttons under the dice for photos and filming. This replaces the tray's file of this name, since the app has no choice of camera.

import { callByDefault } from "./caller.js";
import { $, button, el, fill } from "./dom.js";
import { say } from "./language.js";
import { on, tray } from "./link.js";
import { photoButton, readPhoto } from "./photo.js";
import { aim, carryOn, isAiming, resume, stop, wasReloadedWhileSending, wasTheCamera } from "./sending.js";

const [SAMPLES, MOST_IN_A_SAMPLE] = [Number("SAMPLES"), Number("MOST_IN_A_SAMPLE")];

const bar = el("div", { id: "camera-bar" });
const reminder = el("div", { id: "invitation", class: "resuming", hidden: true });
$("#tray").after(reminder);
$("#table").append(bar);

let arriving = true;
let tried = 0;

export function chooseCamera() {
  callByDefault();
  aim();
}

async function trySample() {
  const { kind, count } = tray.state.dice;
  const sample = await fetch(`samples/${kind}-${Math.min(count, MOST_IN_A_SAMPLE)}-${tried++ % SAMPLES}.jpg`);
  readPhoto(await sample.blob());
}

const stopButton = () => button(say("Stop the camera"), () => stop());

on("change", (state) => {
  if (arriving) {
    arriving = false;
    if (wasReloadedWhileSending()) return resume();
  }
  const resuming = wasTheCamera() && !tray.sending && !isAiming();
  reminder.hidden = !resuming;
  document.body.classList.toggle("sending", tray.sending);
  fill(reminder, resuming && [carryOn(), stopButton()]);
  document.body.classList.toggle("teaching", state.teaching);
  if (tray.sending) return fill(bar, button(say("Aim"), aim), !state.teaching && stopButton());
  fill(
    bar,
    !state.over && photoButton(state),
    !resuming && button(say("Watch from a stand"), chooseCamera),
    !state.sheet.length && !state.in_turn && button(say("No dice? Try a sample"), trySample),
  );
});
