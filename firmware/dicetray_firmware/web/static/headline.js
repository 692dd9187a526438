// Whose turn it is, what is wrong, and the news in words for a screen reader.

import { toast } from "./dialog.js";
import { $, capital, el, figure, fill, listed, named } from "./dom.js";
import { on, tray } from "./link.js";

export const wins = (winners) => (winners.length > 1 ? "share the win" : "wins");

on("change", (state) => {
  const status = Object.entries(state.status).map(([name, value]) => `${name} ${figure(value)}`);
  const target = state.settings.target && `to ${figure(+state.settings.target)}`;
  const who = state.over ? listed(state.winners) : state.to_play;
  const doing = state.over ? wins(state.winners) : state.in_turn || state.computer_plays ? "is playing" : "to throw";
  const short = state.selected_points < state.par;
  fill(
    $("#headline"),
    el(
      "div",
      {},
      el("h2", {}, [state.game, target, ...status, state.phase].filter(Boolean).join(" · ")),
      el("p", { class: "who" }, named(who), " ", el("span", {}, doing)),
    ),
    state.in_turn &&
      el(
        "div",
        { class: "stake" },
        el("h2", {}, !short ? "This turn" : "pot" in state.status ? "To be safe" : "To get on board"),
        el("b", {}, figure(state.selected_points), short && el("small", {}, ` of ${figure(state.par)}`)),
      ),
  );
  const troubles = tray.online ? Object.values(state.troubles) : ["The tray is out of reach. Trying again…"];
  fill($("#alerts"), troubles.map((text) => el("p", { class: "alert" }, capital(text))));
  document.body.classList.toggle("offline", !tray.online);
  document.title = `${who} ${doing} · dicetray`;

  const last = state.turn?.throws.at(-1);
  const result = state.turn?.result;
  const thrown = last && `${state.turn.player} threw ${last.faces.join(", ")}: ${last.name}, ${last.points}.`;
  const ended = result && `${capital(result.name)}, ${result.points}. ${result.news}`;
  fill($("#spoken"), state.prompt?.text ?? [thrown, ended, `${who} ${doing}.`].filter(Boolean).join(" "));
});

on("event", ({ event, text, part }) => {
  if (event === "message" || (event === "warning" && !part)) toast(text);
});
