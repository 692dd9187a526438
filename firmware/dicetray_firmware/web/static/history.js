// Past games, players' figures, the fairness of the dice, and looking after it all.

import { closeDialog, openDialog } from "./dialog.js";
import { button, el, figure, fill, named } from "./dom.js";
import { faceName, facePicture } from "./faces.js";
import { ask, mayPlay } from "./link.js";
import "./put-aside.js";
import { showSavedGame } from "./saved-game.js";

const DICE = { pips: "Ordinary dice", moguls: "Moguls dice", astragali: "Knucklebones" };
const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;
const download = (label, href, attributes = {}) => el("a", { href, download: true, ...attributes }, label);

export async function showHistory() {
  let past = mayPlay() && (await ask("/api/history"));
  if (!past) return;
  let [shown, skip, hardware] = ["Games", 0, false];
  const [tabs, page] = [el("div", { class: "row wrap", role: "group", "aria-label": "Parts of the history" }), el("div", { class: "stack" })];
  const told = el("p", { role: "status" });

  async function load(from = skip) {
    past = (await ask(`/api/history?skip=${(skip = from)}`)) ?? past;
    if (skip && !past.games.length) return load(0);
    draw();
  }

  /** A button that asks first. The question may be a function that fetches it. */
  function removing(label, question, path, body, attributes = {}) {
    async function remove() {
      const asked = question.call ? await question() : question;
      if (asked && confirm(asked) && (await ask(path, body))) load();
    }
    return button(label, remove, attributes);
  }

  const deleting = ({ id, described }, label, attributes) => removing(label, `Delete ${described} for good?`, "/page/history/delete", { game: id }, attributes);
  const resuming = ({ id, over }, attributes) =>
    !over && button("Resume", async () => (await ask(`/api/history/${id}/resume`, {})) && closeDialog(), attributes);

  async function openGame({ id }) {
    const game = await ask(`/page/history/${id}`);
    if (!game) return;
    const back = button("‹ All games", draw);
    tabs.hidden = true;
    showSavedGame(page, game, [back, resuming(game, { class: "primary" })], [download("Download its record", `/api/history/${id}.txt`), deleting(game, "Delete")]);
    back.focus();
  }

  async function restore({ target }) {
    const [file] = target.files;
    fill(told, "Restoring…");
    const answer = await ask(`/api/history/restore?hardware=${+hardware}`, file);
    target.value = "";
    fill(told, answer?.text);
    if (answer) load();
  }

  const parts = {
    Games: () => [games(past.games, openGame, resuming, deleting), paging(past, skip, load)],
    Players: () => players(past.players, removing),
    Dice: () => past.dice.map((found) => fairness(found, removing)),
    Files: () => [
      el("p", {}, download("Results, for a spreadsheet", "/api/history/results.csv")),
      el("p", {}, download("A backup of the games, presets, settings and taught dice", "/api/history/backup")),
      [
        el("h3", {}, "Restore a backup"),
        el(
          "label",
          { class: "row" },
          el("input", { type: "checkbox", checked: hardware, onchange: ({ target }) => (hardware = target.checked) }),
          "It is this very tray’s: take its wiring, camera, calibration, webhooks and other network settings too",
        ),
        el("label", { class: "stack" }, "What it holds is added, and nothing here is lost.", el("input", { type: "file", onchange: restore })),
      ],
    ],
  };

  function draw() {
    const open = (name) => () => {
      shown = name;
      fill(told);
      draw();
    };
    fill(tabs, Object.keys(parts).map((name) => button(name, open(name), { class: name === shown && "primary", "aria-pressed": name === shown })));
    tabs.hidden = false;
    page.replaceChildren();
    fill(page, parts[shown]());
  }

  draw();
  openDialog("History", tabs, page, told).classList.add("history");
}

const cross = (what) => ({ class: "plain", "aria-label": `Delete ${what}` });
const table = (headings, rows) =>
  el("table", {}, el("thead", {}, el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)))), el("tbody", {}, rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))))));
const nothing = () => el("p", { class: "soft" }, "No games yet.");

function games(found, open, resuming, deleting) {
  const entry = (game) => {
    const { title, started, over, unfinished, players, scores, winners, left, described } = game;
    const sides = over ? [...Object.entries(scores).sort((a, b) => b[1] - a[1]), ...Object.entries(left)] : players.map((name) => [name]);
    const side = ([name, score]) =>
      el(winners.includes(name) ? "b" : "span", {}, named(name), over && ` ${figure(score)}`, winners.includes(name) && " ★", Object.hasOwn(left, name) && " (left)");
    const about = [el("small", {}, el("b", {}, title), " · ", el("time", {}, started), unfinished && " · unfinished"), el("span", { class: "sides" }, sides.map(side))];
    return el("li", {}, button(about, () => open(game), { class: "plain opens" }), unfinished && resuming(game, { "aria-label": `Resume ${described}` }), deleting(game, "✕", cross(described)));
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
  const row = ({ player, title, games, wins, best_turn, bust_rate }) => [
    [named(player), el("small", {}, title)],
    `${figure(wins)} of ${figure(games)}`,
    best_turn === null ? "–" : figure(best_turn),
    bust_rate === null ? "–" : percent(bust_rate, 0),
    removing("✕", async () => (await ask(`/page/history/player?name=${encodeURIComponent(player)}`))?.question, "/page/history/delete", { player }, cross(player)),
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
