// The dice of the throw: choosing, correcting and entering them.

import { closeDialog, openDialog } from "./dialog.js";
import { $, button, capital, el, figure, fill, flags, listed, named } from "./dom.js";
import { faceName, facePicture, faceRow, NO_DIE } from "./faces.js";
import { act, choose, mayPlay, on, tray } from "./link.js";

on("change", (state) => {
  const between = state.rolling && state.camera === "virtual";
  const waiting = state.rolling ? "Rolling…" : state.over || state.prompt || state.computer_plays ? "" : invitation(state);
  fill($("#hand"), state.places.length && !between ? state.places.map(placeOf) : el("p", {}, waiting));
  fill($("#caption"), !between && !state.prompt && caption(state));
});

const invitation = (state) => (state.game === "pentelitha" ? "Toss five bones, and catch what you can." : `Throw ${diceDue(state)}.`);

/** On a phone the turn's own card is out of sight, so this says what the dice came to. */
function caption({ turn, choosing, computer_plays }) {
  if (choosing) return tray.paired && !computer_plays && "Tap a die to keep or drop it.";
  if (!turn?.result) return "";
  const { name, points, news } = turn.result;
  return [named(turn.player), `: ${name}${points ? ` = ${figure(points)}` : ""}. ${news}`];
}

function diceDue({ counts, dice }) {
  const one = counts.length === 1 && counts[0] === 1;
  return `${listed(counts, "disjunction")} ${dice.kind === "astragali" ? "bones" : one ? "die" : "dice"}`;
}

function placeOf(place, index) {
  const { face, kept, aside, doubted, choosable } = place;
  const note = doubted ? "right?" : kept ? "✓ keep" : aside ? "aside" : "";
  const inert = aside || tray.state.teaching;
  return el(
    "div",
    { class: flags({ place: true, kept, aside, doubted }) },
    button(facePicture(face), () => tapDie(index + 1), {
      class: "die",
      "aria-label": `Die ${index + 1}: ${faceName(face)}${doubted ? ", unsure" : aside ? ", set aside" : ""}`,
      "aria-pressed": choosable ? kept : null,
      "aria-haspopup": choosable || inert ? null : "dialog",
      "aria-keyshortcuts": index + 1,
      disabled: inert,
    }),
    el("small", { "aria-hidden": true }, tray.state.dice.kind === "astragali" ? faceName(face) + (doubted ? "?" : "") : note),
  );
}

/** A die that can be kept is chosen or dropped. Any other can only be meant for correcting. */
export function tapDie(place) {
  const die = tray.state.places[place - 1];
  if (die?.choosable) choose(place);
  else if (die && !die.aside && !tray.state.teaching) correct(place);
}

const faceButtons = (faces, onpick, current) =>
  el(
    "div",
    { class: "gallery" },
    faces.map((face) =>
      button([facePicture(face), capital(faceName(face))], () => onpick(face), { "aria-pressed": current ? face === current : null }),
    ),
  );

/** Ask for the true face of the die in `place`; or first, which die is meant. */
export function correct(place) {
  if (!mayPlay()) return;
  const { places, dice, version } = tray.state;
  const thrown = places.filter((each) => !each.aside).map((each) => each.face);
  if (!place) {
    const pick = (face, index) => button(facePicture(face), () => correct(index + 1), { "aria-label": `Die ${index + 1}: ${faceName(face)}` });
    const missed = thrown.length < dice.count && button("A die was missed", () => correct(thrown.length + 1));
    return openDialog("Which die is wrong?", el("div", { class: "gallery" }, thrown.map(pick)), missed);
  }
  const set = async (face) => (await act("/api/correct", { place, face }, version)) && closeDialog();
  openDialog(`What does die ${place} show?`, faceButtons([...dice.faces, NO_DIE], set, thrown[place - 1] ?? NO_DIE));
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
    const left = state.places.filter((place) => !place.kept && !place.aside).length;
    const keeping = state.choosing && faces.length === (left || state.dice.count);
    const before = keeping ? await act("/api/press", { button: "keep" }, state.version) : state;
    if (before && (await act("/api/move", { move: `throw ${faces.join(" ")}` }, before.version))) closeDialog();
  };
  openDialog(
    "Enter a throw",
    el("p", { class: "soft" }, `Tap the face of each of the ${diceDue(state)}.`),
    faceButtons(state.dice.faces, (face) => change(() => faces.length < state.dice.count && faces.push(face))),
    shown,
    el("div", { class: "row spread" }, button("Take one back", () => change(() => faces.pop())), button("Score it", score, { class: "primary" })),
  );
}
