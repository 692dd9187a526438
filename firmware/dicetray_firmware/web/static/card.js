// The card of a scorecard game. Each empty box says what it would pay, and a tap on that fills it.
// A phone has no room for it beside the dice, so there the empty boxes lie under them, and the card is a tap away.

import { closeDialog, openDialog } from "./dialog.js";
import { $, button, el, figure, fill, flags, named } from "./dom.js";
import { say, sayIn } from "./language.js";
import { act, on, tray } from "./link.js";
import { shareSize } from "./sizes.js";

const holder = el("div", { id: "card", class: "scorecard", tabindex: 0, role: "group", "aria-labelledby": "card-title" });
const section = el("section", { id: "card-card", class: "card", "aria-labelledby": "card-title", hidden: true }, el("h2", { id: "card-title", class: "unseen" }, say("Scorecard")), holder);
const inDialog = el("div", { class: "scorecard", tabindex: 0, role: "group", "aria-label": say("Scorecard") });
const boxes = el("div", { id: "boxes", role: "group", "aria-label": say("Empty boxes") });
const totals = button("", showCard, { id: "card-totals", "aria-haspopup": "dialog" });
$("#standings-card").before(section);
$("#controls").before(boxes);
$("#table").before(totals);
shareSize(holder);

function showCard() {
  openDialog(say("Scorecard"), inDialog).classList.add("whole-card");
}

function offerOf({ box, title, offer, hinted }, state, ...label) {
  if (!box || offer === null || state.computer_plays) return "";
  const open = tray.paired && state.can.choose;
  return button([...label, figure(offer)], async () => open && (await act("/api/move", { move: `score ${box}` })) && closeDialog(), {
    class: flags({ gold: box === state.offer?.box, nothing: offer === 0, hinted }),
    "aria-label": hinted ? say("{box} for {points}, the hint", { box: title, points: offer }) : say("{box} for {points}", { box: title, points: offer }),
    "aria-disabled": tray.paired && !open,
  });
}

export const columnHead = ({ name, left }) => [named(name), left && el("small", {}, " ", sayIn("has left the game", "left"))];

/** For each column, whether it is that of the side to play, or of a winner. */
const marked = ({ columns, seats, to_play, winners }) =>
  columns.map((_, index) => Boolean(seats[index]) && (seats[index].members.includes(to_play) || winners.includes(seats[index].name)));

/** The card as a table. With `offering`, it has a column for what each box would pay. */
export function cardTable(state, offering = false) {
  const { card, columns } = state;
  const looks = marked(state).map((playing, index) => flags({ playing, soft: columns[index].left }));
  const line = (title, offer, points, look) =>
    el(
      "tr",
      { class: look },
      el("th", { scope: "row" }, title),
      offering && el("td", { class: "offer" }, offer),
      points.map((each, column) => el("td", { class: looks[column] }, each !== null && figure(each))),
    );
  const heads = columns.map((each, column) => el("th", { scope: "col", class: `side ${looks[column]}` }, columnHead(each)));
  return el(
    "table",
    { style: { "--rows": card.length + 2, "--sides": columns.length } },
    el("thead", {}, el("tr", {}, el("th", { scope: "col" }, sayIn("scorecard", "Box")), offering && el("th", { scope: "col", class: "offer" }, sayIn("scorecard", "Pays")), heads)),
    el(
      "tbody",
      {},
      card.map((row, index) => line(row.title, offerOf(row, state), columns.map((each) => each.card[index]), row.box ? null : "sum")),
      line(say("Total"), "", columns.map((each) => each.score), "total"),
    ),
  );
}

/** A box for the grid on a phone. Filled boxes stay in the grid, so that none moves during the game. */
function boxOf(row, state) {
  const title = el("small", {}, row.title);
  const points = row.points[state.seats.findIndex((seat) => seat.members.includes(state.to_play))];
  return offerOf(row, state, title) || el("span", { class: flags({ filled: points !== null }) }, title, points === null ? "–" : figure(points));
}

function totalsOf(state) {
  const isUp = marked(state);
  const side = ({ name, score }, index) => el("span", { class: flags({ playing: isUp[index] }) }, named(name), el("b", {}, figure(score)));
  return [el("span", { class: "sides" }, state.seats.map(side)), el("span", { class: "opens" }, sayIn("scorecard", "Card"))];
}

let playing;

on("change", (state) => {
  section.hidden = totals.hidden = !state.card.length;
  $("main").classList.toggle("with-card", !section.hidden);
  fill(holder, !section.hidden && cardTable(state, true));
  fill(inDialog, !section.hidden && cardTable(state));
  fill(boxes, !state.over && state.card.filter((row) => row.box).map((row) => boxOf(row, state)));
  fill(totals, !section.hidden && totalsOf(state));
  // Scroll back for each new player: only then are both the offers and that player's column sure to be in view.
  if (playing !== state.to_play) holder.scrollLeft = 0;
  playing = state.to_play;
});
