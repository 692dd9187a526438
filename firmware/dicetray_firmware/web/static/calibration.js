// Setting a fixed camera up, on its live picture. Dice that are laid out meanwhile are no throw.

import { mark, paint } from "./camera.js";
import { complain } from "./dialog.js";
import { $, button, el, fill } from "./dom.js";
import { language, say, sayIn } from "./language.js";
import { ask, askQuietly } from "./link.js";
import { drawByFinger, outlineLayer, showOutline } from "./outline.js";
import { fieldsFor, findingRows, holdWhileOpen, openSection, whileOpen } from "./tray-parts.js";

const FRAME_MS = 125;
const RENEW_MS = 700;
const TURNS = { 0: sayIn("rotation", "No"), 90: say("90° right"), 180: "180°", 270: say("90° left") };
const NOT_FIXED = {
  phone: say("A phone is aimed on its own page, where you can draw round the playing area."),
  virtual: say("The virtual tray needs no calibration."),
  none: say("The tray is running without a camera."),
};

function cameraFields(values, camera) {
  const { choice, slider } = fieldsFor(values);
  const distance = (focus) => (focus ? say("{distance:.0f} cm", { distance: 100 / focus }) : say("far away"));
  const frequency = (hertz) => (hertz ? say("{hertz} Hz", { hertz }) : say("Daylight"));
  const exposure = (stops) => say("{stops} stops", { stops: stops.toLocaleString(language, { signDisplay: "exceptZero" }) });
  return el(
    "div",
    {},
    choice("camera.rotate", say("Rotate"), say("So that the picture’s left is the players’ left"), [0, 90, 180, 270], (degrees) => TURNS[degrees]),
    camera !== "pi" && el("p", { class: "soft note" }, say("Only a Pi’s camera module uses these:")),
    choice("camera.mains_hz", say("Mains frequency"), say("60 Hz in North America, 50 in Europe"), [50, 60, 0], frequency),
    slider("camera.exposure", say("Exposure"), say("Lower, if white dice glare"), { min: -4, max: 4, step: 0.5 }, exposure),
    slider("camera.focus", say("Focus"), say("Calibrating sets it"), { min: 0, max: 15, step: 0.1 }, distance),
  );
}

export function setUpCamera({ values, camera }, back) {
  if (camera in NOT_FIXED) {
    const about = el("p", {}, NOT_FIXED[camera], " ", say("These are for a webcam, a stream or the tray’s own camera."));
    return openSection(back, say("Calibrate"), about, cameraFields(values, camera));
  }
  const [marks, outline] = [el("div", { class: "marks" }), outlineLayer()];
  const picture = el("div", { class: "picture" }, el("canvas", { role: "img", "aria-label": say("What the camera sees") }), marks, outline);
  const [words, buttons, findings] = [el("p", { role: "status" }), el("div", { class: "row wrap" }), el("ul", { class: "findings" })];
  const fields = el("div", {}, cameraFields(values, camera));
  const now = { ready: false, area: null, drawing: false, working: false };

  function draw(changes) {
    const { ready, area, drawing, working } = Object.assign(now, changes);
    const action = (label, run, look) => button(label, () => ready && !working && run(), { class: look, "aria-disabled": !ready || working });
    picture.classList.toggle("drawing", drawing);
    if (!drawing) showOutline(outline, area);
    fill(words, advice(now, camera));
    fill(
      buttons,
      drawing
        ? button(say("Cancel"), () => draw({ drawing: false }))
        : [action(say("Calibrate"), () => calibrate(), "primary"), action(sayIn("outline", "Draw it"), () => draw({ drawing: true })), area && action(sayIn("outline", "Clear"), forget)],
    );
  }

  function forgetFindings() {
    fill(marks);
    fill(findings);
  }

  async function calibrate(corners) {
    forgetFindings();
    draw({ working: true, drawing: false, area: corners ?? now.area });
    const found = await ask("/page/calibrate", { corners });
    draw({ working: false, area: found?.area ?? now.area });
    if (!found) return;
    fill(marks, found.dice.map((die) => mark(die)));
    fill(findings, findingRows(found.findings));
    const settings = await askQuietly("/page/settings"); // The focus may have moved.
    if (settings.values) fields.replaceChildren(cameraFields(Object.assign(values, settings.values), camera));
  }

  async function forget() {
    forgetFindings();
    if (await ask("/page/calibrate/forget", {})) draw({ area: null });
  }

  const dialog = openSection(back, say("Calibrate"), picture, el("div", { class: "stack" }, words, buttons, findings, fields));
  dialog.classList.add("side-by-side");
  fields.onchange = forgetFindings;
  drawByFinger(picture, outline, (area) => area && calibrate(area), () => now.drawing);
  draw();
  whileOpen(dialog, FRAME_MS, () => paint(picture, $("#tray canvas")));
  holdWhileOpen(dialog, "camera", RENEW_MS, ({ error, ready = false, area = null }) => {
    if (error && dialog.open) complain(error);
    if (!now.working) draw({ ready, area });
  });
}

function advice({ ready, area, drawing, working }, camera) {
  if (working) return camera === "pi" ? say("Focusing, for about ten seconds. Keep hands out.") : say("Looking. Keep hands out.");
  if (!ready) return say("Waiting for the camera…");
  if (drawing) return say("Draw round the floor with a finger, or drag from corner to corner.");
  if (area) return say("Only dice inside the outline count. No throw counts until you close this.");
  return say("There is no outline, so dice count anywhere in the picture. Spread five in the tray, and calibrate. They are not scored.");
}
