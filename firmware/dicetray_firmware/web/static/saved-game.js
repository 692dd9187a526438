// One game of the history: how it stands, its chart, its score sheet and its settings.

import { capital, el, figure, fill, listed, named } from "./dom.js";
import { say } from "./language.js";
import { drawRaceIn, sheetTable } from "./sheet.js";
import { ahead } from "./standings.js";

/** `above` and `below` are its buttons. */
export function showSavedGame(box, game, above, below) {
  const { state } = game;
  const hasRace = !state.endless && state.sheet.some((turn) => !turn.rolling_off);
  const race = hasRace && el("div", { class: "race" });
  box.replaceChildren();
  fill(
    box,
    el("div", { class: "row" }, above),
    el("div", {}, el("h3", {}, game.title), el("small", {}, game.started, game.unfinished && [" · ", say("unfinished, {player} to play", { player: named(state.to_play) })])),
    standings(game),
    race,
    el("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": say("Score sheet") }, sheetTable(state)),
    settings(game.settings),
    el("div", { class: "row spread" }, below),
  );
  if (race) new ResizeObserver(() => race.isConnected && drawRaceIn(race, state)).observe(race);
}

function standings({ state, winners, left }) {
  const row = (name, note, score) =>
    el("tr", {}, el("td", {}, el(winners.includes(name) ? "b" : "span", {}, named(name), winners.includes(name) && " ★"), note && el("small", {}, note)), el("td", {}, figure(score)));
  const seats = state.endless ? state.seats : [...state.seats].sort((a, b) => ahead(b, a, state));
  return el(
    "table",
    { "aria-label": say("Standings") },
    el(
      "tbody",
      {},
      seats.map(({ name, team, members, score }) => row(name, team && listed(members), score)),
      Object.entries(left).map(([name, score]) => row(name, say("left before the end"), score)),
    ),
  );
}

/** House rules stand out, and the rest are a tap away. */
function settings(all) {
  const row = ({ title, value, choice_titles, about }) => el("tr", {}, el("td", {}, capital(title), el("small", {}, about)), el("td", {}, choice_titles[value] ?? value));
  const table = (some) => el("table", { class: "settings" }, el("tbody", {}, some.map(row)));
  const house = all.filter((setting) => setting.value !== setting.default);
  return [
    house.length > 0 && el("div", {}, el("h3", {}, say("House rules")), table(house)),
    all.length > 0 && el("details", {}, el("summary", {}, say("All settings")), table(all)),
  ];
}
