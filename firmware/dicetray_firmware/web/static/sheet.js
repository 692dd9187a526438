// The score sheet, and the same rounds as a chart.

import { cardTable, columnHead } from "./card.js";
import "./totals.js";
import { drawChart } from "./chart.js";
import { $, capital, el, figure, fill } from "./dom.js";
import { say, sayIn } from "./language.js";
import { on, tray } from "./link.js";

/** Rows in which each side has at most one turn, with everyone's score at the end. */
function roundsOf(sheet) {
  const rounds = [];
  for (const turn of sheet.filter((each) => !each.rolling_off && each.column !== null)) {
    let round = rounds.at(-1);
    if (!round || round.turns.has(turn.column) || round.number !== turn.round) {
      rounds.push((round = { number: turn.round, turns: new Map() }));
    }
    round.turns.set(turn.column, turn);
    // Someone who leaves in mid-round keeps the score that they had in it.
    round.scores = turn.result.scores.map((score, column) => score ?? round.scores?.[column] ?? null);
  }
  return rounds;
}

function cell(state, turn, total, toCome) {
  if (!turn) return el("td", {}, !toCome && total !== null && [el("small", {}, say("no turn")), " ", el("b", {}, figure(total))]);
  const { name, points, cue, passed, plain_sum } = turn.result;
  if (state.endless) return el("td", {}, !plain_sum && el("small", {}, name), " ", !passed && el("b", {}, figure(points)));
  const gain = "pot" in state.status ? figure(points) : `+${figure(points)}`;
  const made = cue === "bust" ? sayIn("score", "bust") : passed || (cue && cue !== "bank") ? name : gain;
  return el("td", { title: say("{player}: {score}", { player: turn.player, score: capital(name) }) }, el("small", {}, made), " ", el("b", {}, figure(total)));
}

/** The score sheet of any state, or its card. */
export function sheetTable(state) {
  if (state.card.length) return cardTable(state);
  const { columns, sheet, over, status } = state;
  const isOpen = (round, rounds) => !over && round === rounds.at(-1) && round.number === (status.round ?? null);
  const rows = roundsOf(sheet).map((round, index, rounds) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, round.number ?? index + 1),
      columns.map((_, column) => cell(state, round.turns.get(column), round.scores[column], isOpen(round, rounds))),
    ),
  );
  const heads = el("tr", {}, el("th", { scope: "col", "aria-label": say("Round") }, "#"), columns.map((each) => el("th", { scope: "col" }, columnHead(each))));
  return el("table", {}, el("thead", {}, heads), el("tbody", {}, rows));
}

function drawSheet(state) {
  const box = $("#sheet");
  const atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 8;
  fill(box, !state.card.length && sheetTable(state), !roundsOf(state.sheet).length && el("p", { class: "soft" }, say("No turns yet.")));
  if (atEnd) box.scrollTop = box.scrollHeight;
}

export function drawRaceIn(box, { columns, sheet }) {
  const rounds = roundsOf(sheet);
  if (!rounds.length) return fill(box, el("p", { class: "soft" }, say("Everyone is level.")));
  const lines = columns.map(({ name, start }, column) => ({ name, values: [start, ...rounds.map((round) => round.scores[column])] }));
  drawChart(box, lines, say("Each score, round by round. The score sheet has the figures."));
}

const drawRace = (state) => drawRaceIn($("#race"), state);

on("change", drawSheet);
on("change", drawRace);
new ResizeObserver(() => tray.state && drawRace(tray.state)).observe($("#race"));
