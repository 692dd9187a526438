// The camera's view, with each reading drawn on it.

import { $, el, figure, fill, flags, listed } from "./dom.js";
import { faceName } from "./faces.js";
import { tapDie } from "./hand.js";
import { plural } from "./language.js";
import { on, tray } from "./link.js";
import { shareSize } from "./sizes.js";

const MOMENT_MS = 2200;

let next;
let decoding = false;
let fading;

shareSize($("#table"), "table-");

/** Put a picture on the canvas of a `.picture`, which takes its shape. */
export function paint(holder, picture, width = picture.width, height = picture.height) {
  const canvas = holder.querySelector("canvas");
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  holder.style.setProperty("--shape", width / height);
  shareSize(holder);
  canvas.getContext("2d").drawImage(picture, 0, 0, width, height);
}

/** A box round a die. */
export function mark(die, { kept, earlier, hinted, dice, ...attributes } = {}) {
  const [left, top, right, bottom] = die.box.map((side) => 100 * side);
  const doubted = !die.sure || die.cocked;
  return el(
    attributes.onclick ? "button" : "div",
    {
      class: flags({ mark: true, kept, doubted, earlier, hinted, high: top < 8 }),
      style: { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` },
      ...attributes,
    },
    el("span", {}, `${kept ? "✓ " : ""}${faceName(die.face, dice)}${doubted ? "?" : ""}`),
  );
}

function markInPlay(die, state) {
  const place = state.places[die.place - 1];
  if (!place) return mark(die, { earlier: true });
  // The game's face is shown and not the camera's, since the die may have been corrected or struck out.
  const scored = { ...die, face: place.face, sure: !place.doubted, cocked: false };
  return mark(scored, { dice: state.dice, kept: place.kept, hinted: state.coach?.places.includes(die.place), onclick: () => tapDie(die.place), tabindex: -1 });
}

on("picture", async (jpeg) => {
  next = jpeg;
  if (decoding) return;
  decoding = true;
  while (next) {
    const decoded = createImageBitmap(next).catch(() => null);
    next = null;
    const picture = await decoded;
    if (picture) paint($("#tray"), picture);
    picture?.close();
  }
  decoding = false;
});

on("change", (state) => {
  $("#tray").hidden = state.camera === "none" || !tray.paired;
  $("main").classList.toggle("scores-only", $("#tray").hidden);
  fill($("#tray .marks"), !state.rolling && state.seen.map((die) => markInPlay(die, state)));
  if (state.rolling) celebrate("");
});

on("event", ({ event, cue, cheer, points, winners }) => {
  if (event === "win") celebrate(plural("{winners} wins!", "{winners} share the win!", winners.length, { winners: listed(winners) }), 4 * MOMENT_MS);
  else if (cue === "bank") celebrate(`+${figure(points)}`);
  else if (cue && event !== "keep") celebrate(cheer);
  else if (["undo", "start", "correction"].includes(event)) celebrate("");
});

function celebrate(text, duration = MOMENT_MS) {
  $("#moment").replaceChildren(text && el("span", {}, text));
  clearTimeout(fading);
  if (text) fading = setTimeout(celebrate, duration, "");
}
