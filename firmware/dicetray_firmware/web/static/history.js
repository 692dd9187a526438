// Past games, players' figures, the fairness of the dice, and looking after it all.

import { closeDialog, openDialog } from "./dialog.js";
import { button, el, figure, fill, named } from "./dom.js";
import { faceName, facePicture } from "./faces.js";
import { isApp } from "./host.js";
import { formatted, say, sayIn } from "./language.js";
import { ask, mayPlay } from "./link.js";
import "./put-aside.js";
import { showSavedGame } from "./saved-game.js";

const DICE = { pips: say("Ordinary dice"), moguls: say("Moguls dice"), astragali: say("Knucklebones") };
const FORGETTING = {
  pips: say("Forget how the old ordinary dice fell?"),
  moguls: say("Forget how the old moguls dice fell?"),
  astragali: say("Forget how the old knucklebones fell?"),
};
const TABS = { games: say("Games"), players: say("Players"), dice: say("Dice"), files: say("Files") };
const download = (label, href) => el("a", { href, download: true }, label);

export async function showHistory() {
  let past = mayPlay() && (await ask("/api/history"));
  if (!past) return;
  let [shown, skip, hardware] = ["games", 0, false];
  const [tabs, page] = [el("div", { class: "row wrap", role: "group", "aria-label": say("Parts of the history") }), el("div", { class: "stack" })];
  const told = el("p", { role: "status" });

  async function load(from = skip) {
    past = (await ask(`/api/history?skip=${(skip = from)}`)) ?? past;
    if (skip && !past.games.length) return load(0);
    draw();
  }

  /** A button that asks first. The question may be a function that fetches it. */
  function removing(label, question, path, body, attributes) {
    async function remove() {
      const asked = question.call ? await question() : question;
      if (asked && confirm(asked) && (await ask(path, body))) load();
    }
    return button(label, remove, attributes);
  }

  const deleting = ({ id, described }, label, attributes) =>
    removing(label, say("Delete {game} for good?", { game: described }), "/page/history/delete", { game: id }, attributes);
  const resuming = ({ id, over }, attributes) =>
    !over && button(say("Resume"), async () => (await ask(`/api/history/${id}/resume`, {})) && closeDialog(), attributes);

  async function openGame({ id }) {
    const game = await ask(`/page/history/${id}`);
    if (!game) return;
    const back = button(say("‹ All games"), draw);
    tabs.hidden = true;
    showSavedGame(page, game, [back, resuming(game, { class: "primary" })], [download(say("Download its record"), `/api/history/${id}.txt`), deleting(game, say("Delete"))]);
    back.focus();
  }

  async function restore({ target }) {
    const [file] = target.files;
    fill(told, say("Restoring…"));
    const answer = await ask(`/api/history/restore?hardware=${+hardware}`, file);
    target.value = "";
    fill(told, answer?.text);
    if (answer) load();
  }

  const parts = {
    games: () => [games(past.games, openGame, resuming, deleting), paging(past, skip, load)],
    players: () => players(past.players, removing),
    dice: () => past.dice.map((found) => fairness(found, removing)),
    files: () => [
      el("p", {}, download(say("Results, for a spreadsheet"), "/api/history/results.csv")),
      el("p", {}, download(say("A backup of the games, presets, settings and taught dice"), "/api/history/backup")),
      [
        el("h3", {}, say("Restore a backup")),
        el(
          "label",
          { class: "row", hidden: isApp },
          el("input", { type: "checkbox", checked: hardware, onchange: ({ target }) => (hardware = target.checked) }),
          say("It is this very tray’s: take its wiring, camera, calibration, webhooks and other network settings too"),
        ),
        el("label", { class: "stack" }, say("What it holds is added, and nothing here is lost."), el("input", { type: "file", onchange: restore })),
      ],
    ],
  };

  function draw() {
    const open = (name) => () => {
      shown = name;
      fill(told);
      draw();
    };
    fill(tabs, Object.entries(TABS).map(([name, label]) => button(label, open(name), { class: name === shown && "primary", "aria-pressed": name === shown })));
    tabs.hidden = false;
    page.replaceChildren();
    fill(page, parts[shown]());
  }

  draw();
  openDialog(say("History"), tabs, page, told).classList.add("history");
}

const cross = (what) => ({ class: "plain", "aria-label": say("Delete {what}", { what }) });
const table = (headings, rows) =>
  el("table", {}, el("thead", {}, el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)))), el("tbody", {}, rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))))));
const nothing = () => el("p", { class: "soft" }, say("No games yet."));

function games(found, open, resuming, deleting) {
  const entry = (game) => {
    const { title, started, over, unfinished, players, scores, winners, left, described } = game;
    // Sides are ranked by their distance from the winner, since in some games the lowest score wins.
    const gap = ([, score]) => Math.abs(score - scores[winners[0]]);
    const sides = over ? [...Object.entries(scores).sort((a, b) => gap(a) - gap(b)), ...Object.entries(left)] : players.map((name) => [name]);
    const gone = (name) => Object.hasOwn(left, name) && [" (", sayIn("has left the game", "left"), ")"];
    const side = ([name, score]) => el(winners.includes(name) ? "b" : "span", {}, named(name), over && ` ${figure(score)}`, winners.includes(name) && " ★", gone(name));
    const about = [el("small", {}, el("b", {}, title), " · ", el("time", {}, started), unfinished && [" · ", say("unfinished")]), el("span", { class: "sides" }, sides.map(side))];
    const resume = unfinished && resuming(game, { "aria-label": say("Resume {game}", { game: described }) });
    return el("li", {}, button(about, () => open(game), { class: "plain opens" }), resume, deleting(game, "✕", cross(described)));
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
      button(say("Newer"), () => skip && load(Math.max(0, skip - 20)), { "aria-disabled": !skip }),
      say("{first:,}–{last:,} of {games:,}", { first: skip + 1, last: end, games: count }),
      button(say("Older"), () => end < count && load(end), { "aria-disabled": end >= count }),
    )
  );
}

function players(tallies, removing) {
  const row = ({ player, title, games, wins, best_turn, bust_rate }) => [
    [named(player), el("small", {}, title)],
    say("{wins:,} of {games:,}", { wins, games }),
    best_turn === null ? "–" : figure(best_turn),
    bust_rate === null ? "–" : formatted(bust_rate, ".0%"),
    removing("✕", async () => (await ask(`/page/history/player?name=${encodeURIComponent(player)}`))?.question, "/page/history/delete", { player }, cross(player)),
  ];
  return tallies.length ? table([say("Player"), sayIn("heading", "Wins"), say("Best turn"), sayIn("heading", "Busts"), el("span", { class: "unseen" }, say("Delete"))], tallies.map(row)) : nothing();
}

function fairness({ kind, dice, faces, text }, removing) {
  const row = ({ face, count, rate, assumed, low, high }) => [
    el("span", { class: "row" }, facePicture(face), el("span", { class: kind === "pips" && "unseen" }, faceName(face))),
    figure(count),
    [formatted(rate, ".1%"), el("small", {}, say("{low:.0%} to {high:.0%}", { low, high }))],
    formatted(assumed, ".1%"),
  ];
  return el(
    "section",
    { class: "stack" },
    el("h3", {}, DICE[kind]),
    el("p", {}, text),
    dice > 0 && [
      table([sayIn("heading", "Face"), sayIn("heading", "Count"), say("Measured"), say("Assumed")], faces.map(row)),
      removing(say("We have a new set"), FORGETTING[kind], "/page/history/new-dice", { kind }),
    ],
  );
}
