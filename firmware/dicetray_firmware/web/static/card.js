// The card of a scorecard game. Each empty box says what it would pay, and a tap on that fills it.

import { $, button, el, figure, fill, flags, named } from "./dom.js";
import { act, on, tray } from "./link.js";

const holder = el("div", { id: "card", tabindex: 0, role: "group", "aria-labelledby": "card-title" });
const section = el("section", { id: "card-card", class: "card", "aria-labelledby": "card-title", hidden: true }, el("h2", { id: "card-title", class: "unseen" }, "Scorecard"), holder);
$("#standings-card").before(section);

function offerOf({ box, title, offer, hinted }, state) {
  if (!box || offer === null || state.computer_plays) return "";
  const open = tray.paired && !state.rolling && [null, "whose"].includes(state.question);
  return button(figure(offer), () => open && act("/api/move", { move: `score ${box}` }), {
    class: flags({ gold: box === state.offer?.box, nothing: offer === 0, hinted }),
    "aria-label": `${title} for ${offer}${hinted ? ", the hint" : ""}`,
    "aria-disabled": tray.paired && !open,
  });
}

/** With `offering`, it has a column for what each box would pay. */
export function cardTable(state, offering = false) {
  const { card, seats, to_play, winners } = state;
  const marked = seats.map((seat) => flags({ playing: seat.members.includes(to_play) || winners.includes(seat.name) }));
  const line = (title, offer, points, look) =>
    el(
      "tr",
      { class: look },
      el("th", { scope: "row" }, title),
      offering && el("td", { class: "offer" }, offer),
      points.map((each, seat) => el("td", { class: marked[seat] }, each !== null && figure(each))),
    );
  const heads = seats.map(({ name }, seat) => el("th", { scope: "col", class: marked[seat] }, named(name)));
  return el(
    "table",
    { style: { "--rows": card.length + 2 } },
    el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "Box"), offering && el("th", { scope: "col", class: "offer" }, "Pays"), heads)),
    el(
      "tbody",
      {},
      card.map((row) => line(row.title, offerOf(row, state), row.points, row.box ? null : "sum")),
      line("Total", "", seats.map((seat) => seat.score), "total"),
    ),
  );
}

let playing;

on("change", (state) => {
  section.hidden = !state.card.length;
  $("main").classList.toggle("with-card", !section.hidden);
  fill(holder, !section.hidden && cardTable(state, true));
  // Unscrolled, the card always shows both what the boxes pay and the column that sticks to its right edge.
  if (playing !== state.to_play) holder.scrollLeft = 0;
  playing = state.to_play;
});
