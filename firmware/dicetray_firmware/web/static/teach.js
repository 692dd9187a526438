// Teaching: what the tray has been taught, beginning a lesson, and how far it is with learning one.
// A lesson's steps are shown at the table, with the camera's view.

import { chooseCamera } from "./cameras.js";
import { closeDialog, openDialog } from "./dialog.js";
import { $, button, capital, el, fill } from "./dom.js";
import { facePicture } from "./faces.js";
import { act, mayPlay, on, tray, askQuietly } from "./link.js";
import { whileOpen } from "./tray-parts.js";

const POLL_MS = 400;
const KINDS = { pips: "dice with pips", moguls: "Moguls dice", astragali: "bones" };

let hasBegun = false;
let wasTeaching = false;

const counted = (count, thing) => `${count || "no"} ${thing}${count === 1 ? "" : "s"}`;
const amount = ({ lessons, corrections }) => (lessons || corrections ? `${counted(lessons, "lesson")} and ${counted(corrections, "correction")}` : "nothing");

export function teach() {
  if (!mayPlay()) return;
  const content = el("div", { class: "stack" });
  const dialog = openDialog("Teach your dice", content);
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
    el("p", {}, `The tray reads ${KINDS[dice.kind]} without any lesson. Taught so far, about your own set: ${amount(here)}.`),
    el("div", { class: "gallery taught", hidden: !here.lessons }, here.showings.map(([face, count]) => showing(dice.kind, face, count))),
    el("p", { class: "soft", hidden: !others.length }, others.map(([kind, taught]) => `${capital(KINDS[kind])}: ${amount(taught)}.`).join(" ")),
    camera === "real" ? actions(here.last, working) : cameraNeeded(),
    el("p", { class: "soft" }, "If the tray often asks about your set, give it a lesson. For each face in turn, lay the dice out with that face up and take five pictures, moving them in between. It then tests itself, and keeps the lesson only if it reads well. The game waits meanwhile."),
  ];
}

const cameraNeeded = () =>
  el("div", { class: "row spread wrap" }, el("p", {}, "A lesson needs a real camera, and the tray is running without one."), button("Choose a camera", () => chooseCamera()));

function showing(kind, face, count) {
  const picture = count ? el("img", { class: "face", src: `/page/taught/${kind}/${face}.jpg?${count}`, alt: "" }) : facePicture(face, "untaught");
  return el("div", {}, picture, el("b", {}, face), el("span", { class: "soft" }, count ? `${count} seen` : "skipped"));
}

function actions(last, working) {
  const begin = async () => (hasBegun = Boolean(await act("/page/teach", { step: "begin" }))) && closeDialog();
  const forget = () => confirm(`Forget ${last}? This cannot be undone.`) && act("/page/teach", { step: "forget" });
  const action = (label, run, attributes) => button(label, () => working || run(), { "aria-disabled": working, ...attributes });
  return el("div", { class: "row spread wrap" }, action("Begin", begin, { class: "primary" }), last && action(`Forget ${last}`, forget));
}

// Whoever began the lesson comes back here when it ends, to see the tray learn it.
on("change", ({ teaching }) => {
  if (wasTeaching && !teaching) {
    if (hasBegun && !$("dialog[open]")) teach();
    hasBegun = false;
  }
  wasTeaching = teaching;
});
