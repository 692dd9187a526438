// Who leads, and the turn so far.

import { $, capital, el, figure, fill, named, seatColour } from "./dom.js";
import { faceRow } from "./faces.js";
import { on } from "./link.js";

const ahead = (one, other, { lowest_wins }) => (one.score - other.score) * (lowest_wins ? -1 : 1);

on("change", (state) => {
  const full = Math.max(1, +state.settings.target || 0, +state.settings.chips || 0, ...state.seats.map((seat) => seat.score));
  const ranked = state.seats.map((seat, index) => ({ ...seat, index })).sort((a, b) => (state.endless ? 0 : ahead(b, a, state)));
  fill($("#standings-title"), state.endless ? "Latest totals" : "pot" in state.status ? "Chips" : "Standings");
  fill($("#standings"), ranked.map((seat) => standing(seat, state, full)));
  fill($("#turn"), turnSoFar(state.turn, state.card.length > 0, state.dice.names));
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
      (playing || won) && el("span", { class: "badge" }, won ? "winner" : "to play"),
    ),
    el("span", { class: "score" }, figure(seat.score)),
    !state.endless && el("span", { class: "bar" }, share(seat.score), share(atStake)),
  );
}

function turnSoFar(turn, onCard, names) {
  if (!turn) return [el("h2", {}, "This turn"), el("p", { class: "soft" }, "Each throw is explained here as it lands.")];
  const { player, throws, result } = turn;
  const repeatsThrow = !onCard && result && result.name === throws.at(-1)?.name;
  const summing = result && [!repeatsThrow && capital(onCard && !result.points ? `nothing in ${result.name}` : result.name), result.news].filter(Boolean).join(". ");
  return [
    el("h2", {}, result ? "Last turn · " : "This turn · ", named(player)),
    el(
      "ol",
      {},
      throws.map((each) => (onCard ? onlyDice(each, names) : explained(each, names))),
      summing && el("li", { class: "result" }, el("span", {}, summing), !repeatsThrow && el("b", {}, figure(result.points))),
    ),
  ];
}

/** On a scorecard a throw is worth nothing by itself. */
const onlyDice = ({ faces, kept }, names) => el("li", {}, faceRow(faces, undefined, names), el("span", { class: "soft" }, kept && `Kept ${kept.join(" ") || "none"}`));

function explained({ faces, kept, name, points, hot_dice }, names) {
  const unmatched = [...(kept ?? faces)];
  const leftOut = (face) => (unmatched.includes(face) && unmatched.splice(unmatched.indexOf(face), 1) ? "" : "left");
  return el("li", {}, faceRow(faces, leftOut, names), el("span", {}, capital(name), hot_dice && ". Hot dice!"), el("b", {}, figure(points)));
}
