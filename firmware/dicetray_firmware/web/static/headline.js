// Whose turn it is, what is at stake, and what is wrong.

import { toast } from "./dialog.js";
import { $, capital, el, figure, fill, flags, listed, named } from "./dom.js";
import { on, tray } from "./link.js";

export const wins = (winners) => (winners.length > 1 ? "share the win" : "wins");

export const throwsLeft = ({ throws_left }) => throws_left !== null && `${throws_left || "no"} ${throws_left > 1 ? "throws" : "throw"} left`;

function stake({ in_turn, endless, turn, offer, selected_points, par, par_for, card, turn_points }) {
  const shown = (title, ...amount) => el("div", { class: "stake" }, el("h2", {}, title), el("b", {}, amount));
  const last = turn?.throws.at(-1);
  const alike = last?.faces.length > 1 && new Set(last.faces).size === 1;
  if (endless && last) return shown([named(turn.player), " threw"], alike && el("small", {}, `${last.name} `), figure(last.points));
  if (!in_turn) return "";
  if (offer && card.length) return shown(offer.title, figure(selected_points));
  if (offer) return shown("This turn", figure(turn_points));
  if (selected_points >= par) return shown("This turn", figure(selected_points));
  return shown(par_for, figure(selected_points), el("small", {}, ` of ${figure(par)}`));
}

on("change", (state) => {
  const status = Object.entries(state.status).map(([name, value]) => `${name} ${figure(value)}`);
  const target = state.settings.target && `to ${figure(+state.settings.target)}`;
  const facts = [state.title, target, ...status, state.phase, throwsLeft(state)].filter(Boolean);
  const who = state.over ? listed(state.winners) : state.to_play;
  const doing = state.over ? wins(state.winners) : state.in_turn || state.computer_plays ? "is playing" : "to throw";
  fill(
    $("#headline"),
    el(
      "div",
      {},
      el("h2", { class: "facts" }, facts.map((fact, place) => el("span", {}, place ? ` · ${fact}` : fact))),
      el("p", { class: flags({ who: true, over: state.over }) }, named(who), " ", el("span", {}, doing)),
    ),
    stake(state),
  );
  const troubles = tray.online ? Object.values(state.troubles) : ["The tray is out of reach. Trying again…"];
  fill($("#alerts"), troubles.map((text) => el("p", { class: "alert" }, capital(text))));
  document.body.classList.toggle("offline", !tray.online);
  document.title = `${who} ${doing} · dicetray`;
});

const TOLD = ["message", "join", "leave", "rename", "order", "change", "undo", "redo"];

on("event", ({ event, text, part }) => {
  if ((text && TOLD.includes(event)) || (event === "warning" && !part)) toast(text);
});
