// The dice of the throw: choosing, correcting and entering them.

import { holdComputers } from "./computers.js";
import { closeDialog, complain, openDialog, toast } from "./dialog.js";
import { $, button, capital, el, fill, flags } from "./dom.js";
import { faceName, facePicture, faceRow, NO_DIE } from "./faces.js";
import { addressOf } from "./host.js";
import { say, sayIn } from "./language.js";
import { act, choose, mayPlay, on, tray } from "./link.js";
import { shareSize } from "./sizes.js";

const NOTES = {
  doubted: sayIn("under a die", "right?"),
  kept: sayIn("under a die", "✓ keep"),
  hinted: sayIn("under a die", "hint"),
  aside: sayIn("under a die", "aside"),
};

const pictureOf = (face) => facePicture(face, "", tray.state.dice);
const nameOf = (face) => faceName(face, tray.state.dice);
const dieLabel = (face, index) => say("Die {number}: {face}", { number: index + 1, face: nameOf(face) });

/** The open dialog sets this to a function that gets each new state, since another device may move the game on. */
let follow = () => {};
on("change", (state) => follow(state));
shareSize($("#hand"));

/** A key that differs for every throw and every turn. */
const momentOf = ({ game, to_play, in_turn, turn, sheet }) => JSON.stringify([game, to_play, in_turn, sheet.length, turn?.throws.map(({ faces }) => faces)]);

on("change", (state) => {
  const between = state.rolling && state.camera === "virtual";
  $("#hand").style.setProperty("--across", Math.max(5, Math.min(6, state.places.length)));
  $("#hand").classList.toggle("many", Math.max(state.dice.count, state.places.length) > 6);
  $("#hand").classList.toggle("heap", state.places.length > 12);
  fill($("#hand"), state.places.length && !between ? state.places.map(placeOf) : el("p", {}, state.invitation));
  fill($("#caption"), !between && captionOf(state.caption));
});

function captionOf({ result, for_players, for_watchers, cheer, advice }) {
  const parts = [result, tray.paired ? for_players : for_watchers, cheer && el("b", {}, cheer), tray.paired && advice];
  return parts.filter(Boolean).map((part) => [part, " "]);
}

function placeOf(place, index) {
  const { face, kept, aside, doubted, choosable } = place;
  const hinted = tray.state.coach?.places.includes(index + 1);
  const note = doubted ? NOTES.doubted : kept ? NOTES.kept : hinted ? NOTES.hinted : aside && !choosable ? NOTES.aside : "";
  const remarks = [doubted ? say("unsure") : aside && say("set aside"), hinted && say("the hint keeps it")];
  const inert = tray.state.teaching;
  return el(
    "div",
    { class: flags({ place: true, kept, aside: aside && !choosable, doubted, hinted }) },
    button(pictureOf(face), () => tapDie(index + 1), {
      class: "die",
      "aria-label": [dieLabel(face, index), ...remarks].filter(Boolean).join(", "),
      "aria-pressed": choosable ? kept : null,
      "aria-haspopup": choosable || inert ? null : "dialog",
      "aria-keyshortcuts": index < 6 && index + 1 || null,
      disabled: inert,
    }),
    el("small", { "aria-hidden": true }, tray.state.dice.kind === "astragali" ? nameOf(face) + (doubted ? "?" : "") : note),
  );
}

/** A tap chooses or drops a die that can be kept. On any other die, it opens the dialog for correcting it. */
export function tapDie(place) {
  const die = tray.state.places[place - 1];
  if (die?.choosable) choose(place);
  else if (die && !tray.state.teaching && !tray.state.asked.length) correct(place);
}

const faceButtons = (faces, onpick, current) =>
  el(
    "div",
    { class: "gallery" },
    faces.map((face, index) => {
      const key = face === NO_DIE ? "0" : String(index + 1);
      const label = [pictureOf(face), capital(nameOf(face)), key !== (tray.state.dice.names[face] ?? face) && el("kbd", { "aria-hidden": true }, key)];
      return button(label, () => onpick(face), { "aria-pressed": current ? face === current : null, "aria-keyshortcuts": key });
    }),
  );

/** The dice that can be corrected. While the tray asks which were kept, these are `asked`, since `places` then shows the hand before that throw. */
const inQuestion = ({ asked, places }) => (asked.length ? asked.map((face) => ({ face })) : places);

/** The camera's own picture of a die that is asked about, which may have been picked up by now. */
export const closeUp = ({ close_up }, index) =>
  close_up && tray.paired && el("img", { class: "close-up", src: addressOf(close_up), alt: say("Die {number}, as the camera saw it", { number: index + 1 }) });

/** Ask for the true face of the die in `place`; or first, which die is meant. With `missed`, it is a new one. */
export function correct(place, missed = false) {
  if (!mayPlay()) return;
  const [places, { dice }] = [inQuestion(tray.state), tray.state];
  const diceOf = (state) => momentOf(state) + inQuestion(state).map(({ face }) => face);
  const asked = diceOf(tray.state);
  let sending = false;
  function open(...content) {
    const dialog = openDialog(...content);
    holdComputers(dialog);
    follow = (state) => {
      if (!dialog.open || sending || diceOf(state) === asked) return;
      dialog.close();
      toast(say("the dice have changed meanwhile: look again"));
    };
  }
  if (!place) {
    const thrown = places.filter((each) => !each.aside).length;
    const seen = places.filter((each) => !each.aside && each.face !== NO_DIE).length;
    const pick = ({ face }, index) =>
      button(pictureOf(face), () => correct(index + 1), { "aria-label": dieLabel(face, index), "aria-keyshortcuts": index + 1 });
    const more = seen < dice.count && button(say("A die was missed"), () => correct(thrown + 1, true));
    return open(say("Which die is wrong?"), el("div", { class: "gallery" }, places.map(pick)), more);
  }
  const { face: shown, aside = false } = missed ? { face: NO_DIE, aside: false } : places[place - 1];
  async function set(face) {
    sending = true;
    if (await act("/api/correct", { place, face, aside })) closeDialog();
    sending = false;
    follow(tray.state);
  }
  const title = say("What does die {number} show?", { number: place });
  open(title, !missed && closeUp(places[place - 1], place - 1), faceButtons(aside ? dice.faces : [...dice.faces, NO_DIE], set, shown));
}

/** A throw by hand, for a tray that has no camera or has lost it. */
export function enterThrow() {
  if (!mayPlay()) return;
  let state = tray.state;
  let sending = false;
  const faces = [];
  const due = el("p", { class: "soft" });
  const shown = el("div", { class: "row entered", "aria-live": "polite" });
  const change = (edit) => {
    edit();
    fill(due, state.how_to_enter);
    fill(shown, faceRow(faces, undefined, state.dice));
  };
  const score = async () => {
    sending = true;
    if (await act("/page/enter", { move: `throw ${faces.join(" ")}` }, state.version)) closeDialog();
    sending = false;
    follow(tray.state);
  };
  const add = (face) => change(() => faces.length < state.dice.count && faces.push(face));
  const takeBack = button(say("Take one back"), () => change(() => faces.pop()), { "aria-keyshortcuts": "Backspace" });
  const dialog = openDialog(
    say("Enter a throw"),
    due,
    faceButtons(state.dice.faces, add),
    shown,
    el("div", { class: "row spread" }, takeBack, button(say("Score it"), score, { class: "primary" })),
  );
  // If the game moves on, the faces tapped so far are cleared, since they were meant for the earlier throw.
  follow = (now) => {
    if (!dialog.open || sending) return;
    if (now.over || now.game !== state.game) return dialog.close();
    const movedOn = momentOf(now) !== momentOf(state);
    state = now;
    change(() => movedOn && faces.splice(0));
    if (movedOn) complain(say("the game has moved on: this throw is now {player}’s", { player: now.to_play }));
  };
  change(() => {});
}
