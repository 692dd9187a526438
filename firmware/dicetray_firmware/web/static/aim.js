// The dialog in which a phone is aimed, and the playing area is drawn with a finger.

import { mark, paint } from "./camera.js";
import { complain, openDialog } from "./dialog.js";
import { button, el, fill } from "./dom.js";
import { post } from "./frames.js";
import { packed } from "./host.js";
import { say } from "./language.js";
import { drawByFinger, outlineLayer, showOutline } from "./outline.js";
import { isLive, lenses } from "./viewfinder.js";

const ADVICE_MS = 600;
const CHECK_MS = 100;

let degrees = null;

// The phone's own tilt is better than a guess from the picture, so it is used where the browser gives it without a prompt.
addEventListener("deviceorientation", ({ beta, gamma }) => {
  const cosine = (angle) => Math.cos((angle * Math.PI) / 180);
  degrees = beta === null ? null : (Math.acos(Math.abs(cosine(beta) * cosine(gamma))) * 180) / Math.PI;
});

/**
 * Open the dialog, and return a function to call with each frame.
 * `setup` has the `sender` and the `area`, which is changed in place. `actions` are `tapped`, `start`, `stop` and `nextLens`.
 */
export function openAiming(setup, actions) {
  const marks = el("div", { class: "marks" });
  const outline = outlineLayer();
  const picture = el("div", { class: "picture" }, el("canvas", { role: "img", "aria-label": say("What the camera sees") }), marks, outline);
  const checks = el("ul", { class: "checks", "aria-label": say("The picture") });
  const whole = button(say("Clear the area"), () => setArea(null));
  const lens = button(say("Other camera"), actions.nextLens, { hidden: true });
  const starter = button(say("Start"), start, { class: "primary", autofocus: true, "aria-disabled": true });
  let started = false;
  let asking = null;
  let askedAt = 0;

  function setArea(area) {
    setup.area = area;
    whole.hidden = !area;
    showOutline(outline, area);
  }

  async function start() {
    if (started || !isLive()) return;
    started = true;
    actions.tapped();
    await asking; // A request to aim that arrived after the first frames would make the tray start afresh.
    dialog.close();
    actions.start();
  }

  function stop() {
    started = true;
    actions.stop();
  }

  /** Closing the dialog starts the camera, or stops it if there is no picture. It does neither if another aiming dialog has replaced this one. */
  function closed() {
    if (started || document.querySelector("dialog.aiming[open]")) return;
    if (isLive()) start();
    else stop();
  }

  async function advise(canvas) {
    const answer = await post("/page/aim", { sender: setup.sender, area: setup.area, degrees }, packed(canvas, 0.7));
    const cameras = await lenses();
    asking = null;
    if (!dialog.open) return;
    lens.hidden = cameras.length < 2;
    complain(answer.status ? answer.error : say("dicetray cannot be reached"));
    fill(marks, answer.dice?.map((die) => mark(die)));
    fill(checks, answer.findings?.map(({ ok, words }) => el("li", { class: { true: "good", false: "bad" }[ok] }, words)));
  }

  const dialog = openDialog(
    say("Aim the camera"),
    picture,
    el(
      "div",
      { class: "stack" },
      checks,
      el("p", { class: "soft" }, say("Rest the phone above the dice, looking down. If other things are in view, draw round the playing area with a finger.")),
      el("div", { class: "row wrap" }, starter, whole, lens, button(say("Stop the camera"), stop, { class: "plain" })),
    ),
  );
  dialog.classList.add("aiming");
  dialog.addEventListener("close", closed);
  const checking = setInterval(() => starter.setAttribute("aria-disabled", !isLive()), CHECK_MS);
  dialog.addEventListener("close", () => clearInterval(checking));
  drawByFinger(picture, outline, (area) => setArea(area ?? setup.area));
  setArea(setup.area);

  return (canvas, now) => {
    paint(picture, canvas);
    if (started || asking || Math.abs(now - askedAt) < ADVICE_MS) return;
    askedAt = now;
    asking = advise(canvas);
  };
}
