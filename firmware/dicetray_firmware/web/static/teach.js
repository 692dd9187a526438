// Teaching: what the tray has been taught, beginning a lesson, and how far it is with learning one.
// A lesson's steps are shown at the table, with the camera's view.

import { chooseCamera } from "./cameras.js";
import { closeDialog, openDialog } from "./dialog.js";
import { $, button, capital, el, fill, listed } from "./dom.js";
import { faceName, facePicture } from "./faces.js";
import { addressOf, isApp } from "./host.js";
import { plural, say, sayIn } from "./language.js";
import { act, mayPlay, on, tray, askQuietly } from "./link.js";
import { whileOpen } from "./tray-parts.js";

const POLL_MS = 400;
const READS = {
  pips: say("Dice with pips are read without any lesson."),
  moguls: say("Moguls dice are read without any lesson."),
  astragali: say("Bones are read without any lesson."),
};
const KINDS = { pips: say("Dice with pips"), moguls: say("Moguls dice"), astragali: sayIn("kind of dice", "Bones") };

let hasBegun = false;
let wasTeaching = false;

function amount({ lessons, corrections }) {
  if (!lessons && !corrections) return sayIn("taught", "nothing");
  return listed([
    lessons ? plural("{count} lesson", "{count} lessons", lessons) : say("no lessons"),
    corrections ? plural("{count} correction", "{count} corrections", corrections) : say("no corrections"),
  ]);
}

export function teach() {
  if (!mayPlay()) return;
  const content = el("div", { class: "stack" }, el("progress", { "aria-label": say("Teach your dice") }));
  const dialog = openDialog(say("Teach your dice"), content);
  whileOpen(dialog, POLL_MS, async () => {
    const taught = await askQuietly("/page/taught");
    fill(content, taught.error ? el("p", { class: "alert" }, capital(taught.error)) : contentFor(taught, tray.state));
  });
}

function contentFor({ kinds, progress }, { camera, dice }) {
  const here = kinds[dice.kind];
  const working = progress !== null && progress.done < 1;
  const others = Object.entries(kinds).filter(([kind, taught]) => kind !== dice.kind && taught.last);
  return [
    el("div", { class: "progress", role: "status", hidden: !progress }, progress && el("b", {}, capital(progress.words)), working && el("progress", { value: progress.done })),
    el("p", {}, READS[dice.kind], " ", say("Taught so far, about your own set: {amount}.", { amount: amount(here) })),
    el("div", { class: "gallery taught", hidden: !here.lessons }, here.showings.map(([face, count]) => showing(dice.kind, face, count))),
    el("p", { class: "soft", hidden: !others.length }, others.map(([kind, taught]) => say("{dice}: {amount}.", { dice: KINDS[kind], amount: amount(taught) })).join(" ")),
    camera !== "real" && cameraNeeded(),
    camera !== "virtual" && actions(camera === "real", here.last, working),
    el("p", { class: "soft" }, say("If dicetray often asks about your set, give it a lesson. For each face in turn, lay the dice out with that face up and take five pictures, moving them in between. It then tests itself, and keeps the lesson only if it reads well. The game waits meanwhile.")),
  ];
}

function cameraNeeded() {
  const why = isApp ? say("A lesson needs the camera to watch from a stand.") : say("A lesson needs a real camera, and the tray is running without one.");
  return el("div", { class: "row spread wrap" }, el("p", {}, why), button(isApp ? say("Watch from a stand") : say("Choose a camera"), () => chooseCamera()));
}

function showing(kind, face, count) {
  const picture = count ? el("img", { class: "face", src: addressOf(`/page/taught/${kind}/${face}.jpg?${count}`), alt: "" }) : facePicture(face, "untaught");
  const seen = count ? plural("{count} seen", "{count} seen", count) : say("skipped");
  return el("div", {}, picture, el("b", {}, faceName(face)), el("span", { class: "soft" }, seen));
}

function actions(mayBegin, last, working) {
  const begin = async () => (hasBegun = Boolean(await act("/page/teach", { step: "begin" }))) && closeDialog();
  const forget = () => confirm(say("Forget {last}? This cannot be undone.", { last })) && act("/page/teach", { step: "forget" });
  const action = (label, run, attributes) => button(label, () => working || run(), { "aria-disabled": working, ...attributes });
  return el("div", { class: "row spread wrap" }, mayBegin && action(say("Begin"), begin, { class: "primary" }), last && action(say("Forget {last}", { last }), forget));
}

// Whoever began the lesson comes back here when it ends, to see the tray learn it.
on("change", ({ teaching }) => {
  if (wasTeaching && !teaching) {
    if (hasBegun && !$("dialog[open]")) teach();
    hasBegun = false;
  }
  wasTeaching = teaching;
});
