// The dice of the throw: choosing, correcting and entering them.

import { holdComputers } from "./computers.js";
import { closeDialog, openDialog } from "./dialog.js";
import { $, button, capital, el, figure, fill, flags, listed, named } from "./dom.js";
import { faceName, facePicture, faceRow, NO_DIE } from "./faces.js";
import { throwsLeft } from "./headline.js";
import { act, choose, mayPlay, on, tray } from "./link.js";

on("change", (state) => {
  const between = state.rolling && state.camera === "virtual";
  const waiting = state.rolling ? "Rolling…" : state.over || state.prompt || state.computer_plays ? "" : invitation(state);
  $("#hand").style.setProperty("--across", Math.max(5, Math.min(6, state.places.length)));
  $("#hand").classList.toggle("many", Math.max(state.dice.count, state.places.length) > 6);
  fill($("#hand"), state.places.length && !between ? state.places.map(placeOf) : el("p", {}, waiting));
  fill($("#caption"), !between && !state.prompt && caption(state));
});

function invitation(state) {
  if (state.phase === "roll-off") return `Throw ${diceDue(state)}, to see who starts.`;
  if (state.dice.faces_matter) return `Throw ${diceDue(state)}.`;
  if (state.camera === "virtual") return "Throw, and see how many drop.";
  return `Toss all ${state.dice.count}, and catch what you can.${state.camera === "none" ? " Then enter those that dropped." : ""}`;
}

/** Whether it stays out of the next throw. A die that was set aside may, in some games, be let go again. */
export const isHeld = ({ kept, aside, choosable }) => kept || (aside && !choosable);

/** On a phone the turn's own card is out of sight, so this says what the dice came to. */
function caption(state) {
  const { turn, choosing, in_turn, offer, places, computer_plays } = state;
  if (!turn) return "";
  if (in_turn) {
    const advice = choosing && places.length > 1 ? "Tap dice to keep or drop." : offer ? "Score, or tap another box." : "";
    const [left, playing] = [throwsLeft(state), tray.paired && !computer_plays];
    // Room is short, and a player's Stand button names the hand already.
    const name = !offer && !(left && playing) && turn.throws.at(-1)?.name;
    return [[name, left].map((text) => text && `${capital(text)}. `), playing && advice];
  }
  if (!turn.result) return "";
  const { name, points, news } = turn.result;
  return [named(turn.player), `: ${name}${points ? ` = ${figure(points)}` : ""}. ${news}`];
}

function diceDue({ counts, dice }) {
  const one = counts.length === 1 && counts[0] === 1;
  return `${listed(counts, "disjunction")} ${(dice.kind === "astragali" ? ["bones", "bone"] : ["dice", "die"])[+one]}`;
}

function placeOf(place, index) {
  const { face, kept, aside, doubted, choosable } = place;
  const hinted = tray.state.coach?.places.includes(index + 1);
  const note = doubted ? "right?" : kept ? "✓ keep" : hinted ? "hint" : aside && !choosable ? "aside" : "";
  const inert = tray.state.teaching;
  return el(
    "div",
    { class: flags({ place: true, kept, aside: aside && !choosable, doubted, hinted }) },
    button(facePicture(face), () => tapDie(index + 1), {
      class: "die",
      "aria-label": `Die ${index + 1}: ${faceName(face)}${doubted ? ", unsure" : aside ? ", set aside" : ""}${hinted ? ", the hint keeps it" : ""}`,
      "aria-pressed": choosable ? kept : null,
      "aria-haspopup": choosable || inert ? null : "dialog",
      "aria-keyshortcuts": index < 6 && index + 1 || null,
      disabled: inert,
    }),
    el("small", { "aria-hidden": true }, tray.state.dice.kind === "astragali" ? faceName(face) + (doubted ? "?" : "") : note),
  );
}

/** A die that can be kept is chosen or dropped. Any other can only be meant for correcting. */
export function tapDie(place) {
  const die = tray.state.places[place - 1];
  if (die?.choosable) choose(place);
  else if (die && !tray.state.teaching) correct(place);
}

const faceButtons = (faces, onpick, current) =>
  el(
    "div",
    { class: "gallery" },
    faces.map((face, index) => {
      const key = face === NO_DIE ? "0" : String(index + 1);
      const label = [facePicture(face), capital(faceName(face)), key !== face && el("kbd", { "aria-hidden": true }, key)];
      return button(label, () => onpick(face), { "aria-pressed": current ? face === current : null, "aria-keyshortcuts": key });
    }),
  );

/** Ask for the true face of the die in `place`; or first, which die is meant. With `missed`, it is a new one. */
export function correct(place, missed = false) {
  if (!mayPlay()) return;
  const { places, dice, version } = tray.state;
  const open = (...content) => holdComputers(openDialog(...content));
  if (!place) {
    const thrown = places.filter((each) => !each.aside).length;
    const pick = ({ face }, index) =>
      button(facePicture(face), () => correct(index + 1), { "aria-label": `Die ${index + 1}: ${faceName(face)}`, "aria-keyshortcuts": index + 1 });
    const more = thrown < dice.count && button("A die was missed", () => correct(thrown + 1, true));
    return open("Which die is wrong?", el("div", { class: "gallery" }, places.map(pick)), more);
  }
  const { face: shown, aside } = missed ? { face: NO_DIE, aside: false } : places[place - 1];
  const set = async (face) => (await act("/api/correct", { place, face, aside }, version)) && closeDialog();
  open(`What does die ${place} show?`, faceButtons(aside ? dice.faces : [...dice.faces, NO_DIE], set, shown));
}

/** A throw by hand, for a tray that has no camera or has lost it. */
export async function enterThrow() {
  if (!mayPlay()) return;
  const state = tray.state;
  const faces = [];
  const shown = el("div", { class: "row entered", "aria-live": "polite" });
  const change = (edit) => {
    edit();
    fill(shown, faceRow(faces));
  };
  const score = async () => {
    // The dice chosen on the page are the keep, if their number fits.
    const left = state.places.filter((place) => !isHeld(place)).length;
    const keeping = state.choosing && faces.length === (left || (state.offer ? 0 : state.dice.count));
    const before = keeping ? await act("/api/press", { button: "keep" }, state.version) : state;
    if (before && (await act("/api/move", { move: `throw ${faces.join(" ")}` }, before.version))) closeDialog();
  };
  const add = (face) => change(() => faces.length < state.dice.count && faces.push(face));
  const takeBack = button("Take one back", () => change(() => faces.pop()), { "aria-keyshortcuts": "Backspace" });
  openDialog(
    "Enter a throw",
    el("p", { class: "soft" }, state.dice.faces_matter ? `Throw ${diceDue(state)}, and tap what comes up.` : "Tap a side for each one that dropped."),
    faceButtons(state.dice.faces, add),
    shown,
    el("div", { class: "row spread" }, takeBack, button("Score it", score, { class: "primary" })),
  );
}
