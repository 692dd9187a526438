// The game's news in sentences, for the caller and for screen readers alike.

import { capital, figure, listed } from "./dom.js";

const TURN_ENDERS = ["throw", "correction", "keep", "bank", "score", "shut", "choose", "pass"];
const SILENT = ["refused", "ignored", "message", "warning", "waiting", "question", "keep", "win"];

/** What to say of these events, which led to this state. Messages are left to the page's own status line. */
export function callsFor(events, state) {
  const told = events.filter(({ event }) => !SILENT.includes(event));
  if (!told.length && !events.some(({ event }) => ["keep", "win"].includes(event))) return [];
  const last = events.findLast(({ event }) => TURN_ENDERS.includes(event) || ["undo", "redo", "start"].includes(event));
  const played = last && TURN_ENDERS.includes(last.event);
  const standing = state.in_turn ? played && last.event !== "keep" && turnSoFar(state) : played && total(last.player, state);
  return [...told.map((event) => describe(event, state)), standing, whoseTurn(state, played)].flat().filter(Boolean).map(sentence);
}

/** What the tray is asking, if anything. In its button menu, that is the item on show. */
export function questionIn({ question, teaching, prompt, places }) {
  if (teaching) return prompt.text.split(", and press")[0] + ` (${prompt.short.split(" ")[1].replace("/", " of ")}).`;
  if (!question) return prompt?.title ? `${prompt.title}: ${prompt.short}.` : "";
  const faces = places.filter((place) => !place.aside).map((place) => place.face).join(", ");
  const asked = {
    faces: `Is it ${faces}?`,
    cocked: "A die is not lying flat.",
    which: "Which dice were kept?",
    whose: "Whose throw is that?",
  };
  return asked[question] ?? sentence(prompt.text.split(". ")[0]);
}

const sentence = (text) => capital(text.trim()) + (/[.?!]$/.test(text.trim()) ? "" : ".");

/** A name like "6 + 4 + 3" only lists the dice again. */
function worth(name, points) {
  if (/^\w+( \+ \w+)+$/.test(name)) return `That is ${figure(points)}`;
  return points ? `${name.replaceAll(" + ", " and ")}, ${figure(points)}` : name;
}

function describe({ event, player, faces, name, points, cue, text }, state) {
  switch (event) {
    case "throw":
    case "correction": {
      const dice = faces.length > 12 ? `throws ${faces.length} dice` : state.dice.faces_matter ? `throws ${faces.map((face) => state.dice.names[face] ?? face).join(", ")}` : `drops ${faces.length}`;
      const isPlain = !name || state.card.length > 0 || (faces.length === 1 && faces[0] === String(points));
      const what = !isPlain && (state.endless ? `That is ${figure(points)}` : worth(name, points));
      return [`${event === "correction" ? "Corrected: " : ""}${player} ${dice}`, what, cue && !name.toLowerCase().includes(cue) && `${cue}!`];
    }
    case "bank": {
      const verb = { Bank: "banks", Stand: "stands on" }[state.bank_word] ?? "scores";
      return `${player} ${verb} ${figure(points)}`;
    }
    case "score":
      return `${player} scores ${figure(points)} in ${name}`;
    case "shut":
    case "choose":
      return points ? `${figure(points)} ${name}` : name;
    case "pass":
      return `${player} passes`;
    case "start":
      return `A game of ${state.title}`;
    default:
      return text ?? { undo: "Undone", redo: "Redone", join: `${player} joins`, leave: `${player} leaves` }[event];
  }
}

function turnSoFar({ turn, offer, selected_points, turn_points, settings, card }) {
  if (offer) return card.length > 0 && `Best is ${figure(selected_points)} in ${offer.title}`;
  return settings.target && turn?.throws.length > 1 && `${figure(turn_points)} this turn`;
}

function total(player, { seats, turn, endless, status, phase }) {
  const seat = seats.find(({ members }) => members.includes(player));
  const unit = "pot" in status ? (seat?.score === 1 ? " chip" : " chips") : "";
  const counts = seat && !endless && ![phase, turn?.phase].includes("roll-off");
  return [counts && `${seat.name} has ${figure(seat.score)}${unit}`, turn?.result?.news];
}

function whoseTurn({ over, winners, in_turn, to_play, question, endless, seats }, played) {
  if (over) return `${listed(winners)} ${winners.length > 1 ? "share the win" : "wins"}!`;
  if (question || (in_turn && played) || (endless && seats.length === 1)) return "";
  return in_turn ? `${to_play} is playing` : `${to_play} to throw`;
}
