// For a game that only rolls: how often each total has come, against how often fair dice give it.

import { $, el, fill, svg } from "./dom.js";
import { plural, say } from "./language.js";
import { on, tray } from "./link.js";

const box = el("div", { id: "totals" });
const legend = el("p", { class: "soft" });
const section = el("section", { id: "totals-card", class: "card", "aria-labelledby": "totals-title", hidden: true }, el("h2", { id: "totals-title" }, say("Totals and their odds")), box, legend);
$("#race-card").before(section);

function draw() {
  const totals = tray.state?.totals ?? [];
  section.hidden = !totals.length;
  $("main").classList.toggle("with-totals", Boolean(tray.state?.endless));
  if (section.hidden) return;
  const throws = totals.reduce((sum, { thrown }) => sum + thrown, 0);
  const share = ({ thrown }) => thrown / (throws || 1);
  const { clientWidth: width, clientHeight: height } = box;
  const em = 0.72 * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const [top, bottom, pitch] = [1.4 * em, height - 1.6 * em, width / totals.length];
  const most = Math.max(...totals.flatMap((each) => [share(each), each.chance]));
  const x = (index) => (index + 0.5) * pitch;
  const y = (value) => bottom - ((bottom - top) * value) / most;
  const labelEvery = [1, 2, 5, 10].find((step) => step * pitch >= 1.7 * em) ?? 10;
  const bars = totals.map((each, index) => [
    svg("rect", { x: x(index) - 0.4 * pitch, width: 0.8 * pitch, y: y(share(each)), height: Math.max(0, bottom - y(share(each))) }),
    each.total % labelEvery === 0 && svg("text", { x: x(index), y: bottom + em }, each.total),
    each.thrown > 0 && labelEvery === 1 && svg("text", { class: "count", x: x(index), y: y(share(each)) - 0.7 * em }, each.thrown),
  ]);
  const fair = svg("polyline", { points: totals.map(({ chance }, index) => `${x(index)},${y(chance)}`).join(" ") });
  const said = totals.filter(({ thrown }) => thrown).map(({ total, thrown, chance }) => say("{total}: {thrown} against {expected:.1f}", { total, thrown, expected: throws * chance }));
  const description = say("Times thrown against times expected. {totals}", { totals: said.join("; ") });
  const floor = svg("line", { class: "grid", x1: 0, x2: width, y1: bottom, y2: bottom });
  fill(box, svg("svg", { width, height, role: "img", "aria-label": description }, floor, bars, fair));
  fill(legend, plural("The bars are one throw.", "The bars are {count} throws.", throws), " ", say("The line is what fair dice tend to."));
}

on("change", draw);
new ResizeObserver(draw).observe(box);
