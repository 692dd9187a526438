// Past games, players' figures, the fairness of the dice, and looking after it all.

import { openDialog } from "./dialog.js";
import { button, capital, el, figure, fill, named } from "./dom.js";
import { faceName, facePicture } from "./faces.js";
import { ask, mayPlay, tray } from "./link.js";

const DICE = { pips: "Ordinary dice", moguls: "Moguls dice", astragali: "Knucklebones" };
const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;
const download = (label, href, attributes = {}) => el("a", { href, download: true, ...attributes }, label);

export async function showHistory() {
  let past = mayPlay() && (await ask("/api/history"));
  if (!past) return;
  let [shown, skip] = ["Games", 0];
  const [tabs, page] = [el("div", { class: "row wrap", role: "group", "aria-label": "Parts of the history" }), el("div", { class: "stack" })];
  const told = el("p", { role: "status" });

  async function load(from = skip) {
    past = (await ask(`/api/history?skip=${(skip = from)}`)) ?? past;
    if (skip && !past.games.length) return load(0);
    draw();
  }

  /** A button that asks first. A kiosk has none. */
  const removing = (label, question, path, body, attributes = {}) =>
    !tray.state.kiosk && button(label, async () => confirm(question) && (await ask(path, body)) && load(), attributes);

  async function restore({ target }) {
    const [file] = target.files;
    fill(told, "Restoring…");
    const answer = await ask("/api/history/restore", file);
    target.value = "";
    fill(told, answer?.text);
    if (answer) load();
  }

  const parts = {
    Games: () => [games(past.games, removing), paging(past, skip, load)],
    Players: () => players(past.players, removing),
    Dice: () => past.dice.map((found) => fairness(found, removing)),
    Files: () => [
      el("p", {}, download("Results, for a spreadsheet", "/api/history/results.csv")),
      el("p", {}, download("A backup of every game", "/api/history/backup")),
      !tray.state.kiosk &&
        el("label", { class: "stack" }, "Restore a backup. Its games are added, and none is lost.", el("input", { type: "file", onchange: restore })),
    ],
  };

  function draw() {
    const open = (name) => () => {
      shown = name;
      fill(told);
      draw();
    };
    fill(tabs, Object.keys(parts).map((name) => button(name, open(name), { class: name === shown && "primary", "aria-pressed": name === shown })));
    fill(page, parts[shown]());
  }

  draw();
  openDialog("History", tabs, page, told).classList.add("history");
}

const cross = (what) => ({ class: "plain", "aria-label": `Delete ${what}` });
const table = (headings, rows) =>
  el("table", {}, el("thead", {}, el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)))), el("tbody", {}, rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))))));
const nothing = () => el("p", { class: "soft" }, "No games yet.");

function games(found, removing) {
  const entry = ({ id, game, started, over, players, scores, winners }) => {
    const sides = over ? Object.entries(scores).sort((a, b) => b[1] - a[1]) : players.map((name) => [name]);
    const side = ([name, score]) => el(winners.includes(name) ? "b" : "span", {}, named(name), over && ` ${figure(score)}`, winners.includes(name) && " ★");
    return el(
      "li",
      {},
      el("div", {}, el("small", {}, [capital(game), started, !over && "unfinished"].filter(Boolean).join(" · ")), el("p", {}, sides.map(side))),
      download("Record", `/api/history/${id}.txt`, { "aria-label": `Record of game ${id}` }),
      removing("✕", `Delete this game of ${capital(game)} for good?`, "/page/history/delete", { game: id }, cross(`game ${id}`)),
    );
  };
  return found.length ? el("ol", {}, found.map(entry)) : nothing();
}

function paging({ count, games }, skip, load) {
  const end = skip + games.length;
  return (
    count > games.length &&
    el(
      "div",
      { class: "row spread" },
      button("Newer", () => skip && load(Math.max(0, skip - 20)), { "aria-disabled": !skip }),
      `${figure(skip + 1)}–${figure(end)} of ${figure(count)}`,
      button("Older", () => end < count && load(end), { "aria-disabled": end >= count }),
    )
  );
}

function players(tallies, removing) {
  const row = ({ player, game, games, wins, best_turn, bust_rate }) => [
    [named(player), el("small", {}, capital(game))],
    `${figure(wins)} of ${figure(games)}`,
    best_turn === null ? "–" : figure(best_turn),
    bust_rate === null ? "–" : percent(bust_rate, 0),
    removing("✕", `Delete the name and all figures of ${player} for good?`, "/page/history/delete", { player }, cross(player)),
  ];
  return tallies.length ? table(["Player", "Wins", "Best turn", "Busts", el("span", { class: "unseen" }, "Delete")], tallies.map(row)) : nothing();
}

function fairness({ kind, dice, faces, text }, removing) {
  const row = ({ face, count, rate, assumed, low, high }) => [
    el("span", { class: "row" }, facePicture(face), el("span", { class: kind === "pips" && "unseen" }, faceName(face))),
    figure(count),
    [percent(rate), el("small", {}, `${percent(low, 0)} to ${percent(high, 0)}`)],
    percent(assumed),
  ];
  return el(
    "section",
    { class: "stack" },
    el("h3", {}, DICE[kind]),
    el("p", {}, text),
    dice > 0 && [
      table(["Face", "Count", "Measured", "Assumed"], faces.map(row)),
      removing("We have a new set", `Forget how the old ${DICE[kind].toLowerCase()} fell?`, "/page/history/new-dice", { kind }),
    ],
  );
}
