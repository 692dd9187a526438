// Who leads, and the turn so far.

import { $, capital, el, figure, fill, named, seatColour } from "./dom.js";
import { faceName, faceRow } from "./faces.js";
import { say, sayIn } from "./language.js";
import { on } from "./link.js";

/** By how many points one seat leads another. It is negative if it trails. */
export const ahead = (one, other, { lowest_wins }) => (one.score - other.score) * (lowest_wins ? -1 : 1);

on("change", (state) => {
  const full = Math.max(1, +state.settings.target || 0, +state.settings.chips || 0, ...state.seats.map((seat) => seat.score));
  const ranked = state.seats.map((seat, index) => ({ ...seat, index })).sort((a, b) => (state.endless ? 0 : ahead(b, a, state)));
  fill($("#standings-title"), state.endless ? say("Latest totals") : "pot" in state.status ? say("Chips") : say("Standings"));
  fill($("#standings"), ranked.map((seat) => standing(seat, state, full)));
  fill($("#turn"), turnSoFar(state.turn, state.card.length > 0, state.dice));
});

function standing(seat, state, full) {
  const playing = seat.members.includes(state.to_play);
  const won = state.winners.includes(seat.name);
  const atStake = playing && state.settings.target ? state.selected_points : 0;
  const share = (points) => el("i", { style: { flex: "none", width: `${(100 * points) / full}%` } });
  return el(
    "li",
    { "aria-current": playing || won || null, style: seatColour(seat.index) },
    el("span", { class: "rank" }, !state.endless && 1 + state.seats.filter((other) => ahead(other, seat, state) > 0).length),
    el(
      "span",
      { class: "who" },
      named(seat.name),
      seat.team && el("small", { class: "name" }, seat.members.join(", ")),
      (playing || won) && el("span", { class: "badge" }, won ? say("winner") : sayIn("badge", "to play")),
    ),
    el("span", { class: "score" }, figure(seat.score)),
    !state.endless && el("span", { class: "bar" }, share(seat.score), share(atStake)),
  );
}

function turnSoFar(turn, onCard, dice) {
  if (!turn) return [el("h2", {}, say("This turn")), el("p", { class: "soft" }, say("Each throw is explained here as it lands."))];
  const { player, throws, result } = turn;
  const repeatsThrow = !onCard && result && result.name === throws.at(-1)?.name;
  const made = result && (onCard && !result.points ? say("Nothing in {box}", { box: result.name }) : capital(result.name));
  const summing = result && [!repeatsThrow && made, result.news].filter(Boolean).join(". ");
  return [
    el("h2", {}, result ? say("Last turn") : say("This turn"), " · ", named(player)),
    el(
      "ol",
      {},
      throws.map((each) => (onCard ? onlyDice(each, dice) : explained(each, dice))),
      summing && el("li", { class: "result" }, el("span", {}, summing), !repeatsThrow && el("b", {}, figure(result.points))),
    ),
  ];
}

/** A throw with no points beside it, since on a scorecard a throw is worth nothing by itself. */
function onlyDice({ faces, kept }, dice) {
  const told = kept?.length ? say("Kept {faces}", { faces: kept.map((face) => faceName(face, dice)).join(" ") }) : say("Kept none");
  return el("li", {}, faceRow(faces, undefined, dice), el("span", { class: "soft" }, kept && told));
}

function explained({ faces, kept, name, points, hot_dice }, dice) {
  const unmatched = [...(kept ?? faces)];
  const leftOut = (face) => (unmatched.includes(face) && unmatched.splice(unmatched.indexOf(face), 1) ? "" : "left");
  return el("li", {}, faceRow(faces, leftOut, dice), el("span", {}, capital(name), hot_dice && [". ", say("Hot dice!")]), el("b", {}, figure(points)));
}
