// A line chart that fills its box. Each line has its own dashes, and its name at its end.

import { fill, seatColour, svg } from "./dom.js";
import { language } from "./language.js";

const DASHES = ["none", "7 4", "2 3", "10 3 2 3"];
const LONGEST_LABEL = 9;
const LEADING = 1.15;
const compact = new Intl.NumberFormat(language, { notation: "compact", maximumFractionDigits: 1 }).format;

/** `lines` are `{name, values}`, in seating order. The values are 0 or above, or null from before a player joined and after they left. */
export function drawChart(box, allLines, description, tickLabel = compact, most = 1) {
  const lines = allLines
    .map(({ name, values }, seat) => ({ name, seat, values, points: [...values.entries()].filter(([, value]) => value !== null) }))
    .filter(({ points }) => points.length);
  const { clientWidth: width, clientHeight: height } = box;
  const em = 0.72 * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const labels = lines.map(({ name }) => shortened(name));
  const right = width - em * (1 + 0.62 * Math.max(...labels.map((label) => label.length)));
  const ticks = ticksTo(Math.max(most, ...lines.flatMap((line) => line.values)));
  // German has no short form for thousands, so its figures need more room.
  const left = em * (0.6 + 0.55 * Math.max(4, ...ticks.map((tick) => tickLabel(tick).length)));
  const [top, bottom] = [0.6 * em, height - 0.6 * em];
  const steps = Math.max(1, ...lines.map((line) => line.values.length - 1));
  const x = (step) => left + ((right - left) * step) / steps;
  const y = (value) => bottom - ((bottom - top) * value) / ticks.at(-1);
  // Where the names of many players would not fit one under another, they are set smaller.
  const lineHeight = Math.min(LEADING * em, (bottom - top) / Math.max(1, lines.length - 1));
  const labelHeights = spread(lines.map((line) => y(line.points.at(-1)[1])), lineHeight, top, bottom);

  const grid = ticks.map((tick) => [
    svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    svg("text", { x: left - em / 2, y: y(tick), "text-anchor": "end" }, tickLabel(tick)),
  ]);
  const drawn = lines.map(({ points, seat }, index) =>
    svg(
      "g",
      { style: seatColour(seat) },
      svg("polyline", { points: points.map(([step, value]) => `${x(step)},${y(value)}`).join(" "), "stroke-dasharray": DASHES[seat % DASHES.length] }),
      svg("circle", { cx: x(points.at(-1)[0]), cy: y(points.at(-1)[1]), r: em / 3.5 }),
      svg("text", { class: "label", x: right + 0.7 * em, y: labelHeights[index], "font-size": lineHeight / LEADING }, labels[index]),
    ),
  );
  fill(box, svg("svg", { width, height, role: "img", "aria-label": description }, grid, drawn));
}

function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
}

/** Round whole numbers from 0 to `most` or just beyond. */
function ticksTo(most) {
  const size = 10 ** Math.max(0, Math.floor(Math.log10(most / 4)));
  const step = size * [1, 2, 5, 10].find((times) => 4 * size * times >= most);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, count) => count * step);
}

/** The heights, moved apart until they are `gap` from one another. */
function spread(heights, gap, top, bottom) {
  const order = heights.map((_, index) => index).sort((a, b) => heights[a] - heights[b]);
  const moved = [...heights];
  order.reduce((limit, index) => (moved[index] = Math.max(moved[index], limit)) + gap, top);
  order.reduceRight((limit, index) => (moved[index] = Math.min(moved[index], limit)) - gap, bottom);
  return moved;
}
