// The score sheet, and the same rounds as a chart.

import { drawChart } from "./chart.js";
import { $, capital, el, figure, fill, named } from "./dom.js";
import { on, tray } from "./link.js";

/** Rows in which each side has at most one turn, with everyone's score at the end. */
function roundsOf(sheet) {
  const rounds = [];
  for (const turn of sheet.filter((each) => each.phase !== "roll-off")) {
    let round = rounds.at(-1);
    if (!round || round.turns.has(turn.side) || round.number !== turn.round) {
      rounds.push((round = { number: turn.round, turns: new Map() }));
    }
    round.turns.set(turn.side, turn);
    round.scores = turn.result.scores;
  }
  return rounds;
}

function cell(turn, total, toCome) {
  if (!turn) return el("td", {}, !toCome && [el("small", {}, "no turn"), " ", el("b", {}, figure(total))]);
  const { name, points, cue } = turn.result;
  const gain = "pot" in tray.state.status ? figure(points) : `+${figure(points)}`;
  const made = cue === "bust" ? "bust" : name === "pass" ? name : cue && cue !== "bank" ? name : gain;
  return el("td", { title: `${turn.player}: ${capital(name)}` }, el("small", {}, made), " ", el("b", {}, figure(total)));
}

function drawSheet({ seats, sheet, over, status }) {
  const isOpen = (round, rounds) => !over && round === rounds.at(-1) && round.number === (status.round ?? null);
  const rows = roundsOf(sheet).map((round, index, rounds) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, round.number ?? index + 1),
      seats.map(({ name }) => cell(round.turns.get(name), round.scores[name] ?? 0, isOpen(round, rounds))),
    ),
  );
  const heads = el("tr", {}, el("th", { scope: "col", "aria-label": "Round" }, "#"), seats.map(({ name }) => el("th", { scope: "col" }, named(name))));
  const box = $("#sheet");
  const atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 8;
  fill(box, el("table", {}, el("thead", {}, heads), el("tbody", {}, rows)), !rows.length && el("p", { class: "soft" }, "No turns yet."));
  if (atEnd) box.scrollTop = box.scrollHeight;
}

function drawRace({ seats, sheet, settings }) {
  const rounds = roundsOf(sheet);
  if (!rounds.length) return fill($("#race"), el("p", { class: "soft" }, "Everyone is level."));
  const start = +settings.chips || 0;
  const lines = seats.map(({ name }) => ({ name, values: [start, ...rounds.map((round) => round.scores[name] ?? 0)] }));
  drawChart($("#race"), lines, "Each score, round by round. The score sheet has the figures.");
}

on("change", drawSheet);
on("change", drawRace);
new ResizeObserver(() => tray.state && drawRace(tray.state)).observe($("#race"));
