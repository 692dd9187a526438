// The coach: a hint, the chance of winning turn by turn, and after the game the costliest decisions.

import { drawChart } from "./chart.js";
import { $, el, fill, labelled, listed } from "./dom.js";
import { formatted, say } from "./language.js";
import { ask, mayPlay, on, tray } from "./link.js";

const chart = el("div", { id: "odds" });
const title = el("h2", { id: "odds-title" });
const part = el("section", { id: "odds-part", "aria-labelledby": "odds-title", hidden: true }, title, chart);
const words = el("div", { id: "coach", role: "status", hidden: true });
const note = el("p", { id: "coach-note" });
$("#race-card").append(part);
$("#caption").after(words);
$("#table").append(note);

const percent = (share) => formatted(share / 100, ".0%");

function draw() {
  const { coach, seats } = tray.state ?? {};
  part.hidden = !coach?.chances;
  if (part.hidden) return;
  const lines = seats.map(({ name }) => ({ name, values: coach.chances.shares.find(([seat]) => seat === name)?.[1] ?? [0] }));
  fill(title, coach.chances.exact ? say("Chance to win") : say("Chance to win, estimated"));
  const chances = listed(lines.map(({ name, values }) => `${name} ${percent(values.at(-1))}`));
  drawChart(chart, lines, say("Chance to win: {chances}", { chances }), percent, 100);
}

on("change", ({ coach, over }) => {
  words.hidden = !coach;
  if (coach) {
    fill(
      words,
      coach.hint && el("p", {}, el("b", {}, say("Hint"), " "), coach.hint),
      over && coach.review.length > 0 && [el("h2", {}, say("Costliest decisions")), coach.review.map((line) => el("p", {}, line))],
    );
  }
  fill(note, coach?.note);
  draw();
});

new ResizeObserver(draw).observe(chart);

export function hintsSwitch() {
  const onchange = async ({ target }) => {
    if (!(mayPlay() && (await ask("/page/hints", { on: target.checked })))) target.checked = !target.checked;
  };
  const about = say("The best move, the chance to win, and a look back at the game");
  return labelled(say("Hints"), about, el("input", { type: "checkbox", checked: Boolean(tray.state?.coach), onchange }));
}
