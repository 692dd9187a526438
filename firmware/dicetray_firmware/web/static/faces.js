// Dice faces, as small pictures.

import { el, svg } from "./dom.js";
import { say, sayIn } from "./language.js";

const INK = "#1d211f";
const CORNERS = [[-1, -1], [1, 1], [1, -1], [-1, 1]];
const PIPS = {
  1: [[0, 0]],
  2: CORNERS.slice(2),
  3: [...CORNERS.slice(2), [0, 0]],
  4: CORNERS,
  5: [...CORNERS, [0, 0]],
  6: [...CORNERS, [-1, 0], [1, 0]],
};
const SIGNS = {
  green: ["circle", { r: 28, fill: "#178a45" }],
  blue: ["rect", { x: -25, y: -25, width: 50, height: 50, fill: "#1763c6" }],
  black: ["path", { d: "M0-34 34 0 0 34-34 0Z", fill: INK }],
  double: ["path", { d: "M-19-29 0 0 19-29 38 0 19 29 0 0-19 29-38 0Z", fill: INK }],
};

export const NO_DIE = "none";
const BONE_SIDES = ["convex", "flat", "concave", "sinuous"];
const WORDS = {
  [NO_DIE]: say("no die"),
  green: sayIn("face", "green"),
  blue: sayIn("face", "blue"),
  black: sayIn("face", "black"),
  double: sayIn("face", "double"),
  convex: sayIn("face", "convex"),
  flat: sayIn("face", "flat"),
  concave: sayIn("face", "concave"),
  sinuous: sayIn("face", "sinuous"),
};

/** `dice` are those of a game's state, which may have names of its own for the faces of ordinary dice. */
export const faceName = (face, dice) => dice?.titles[face] ?? WORDS[face] ?? face;

/** A named face keeps its number in a corner, since that is what lies on the table. */
function namedFace(face, { names, titles }) {
  const [name, letters] = [names[face], [...titles[face]]];
  const text = (attributes, words) => svg("text", { fill: INK, "font-weight": 700, "text-anchor": "middle", ...attributes }, words);
  const word = text({ y: 6, "dominant-baseline": "middle", "font-size": Math.max(24, Math.min(56, 130 / letters.length)) }, letters.slice(0, 6).join(""));
  return [Object.hasOwn(SIGNS, name) ? svg(...SIGNS[name]) : word, text({ x: -33, y: -24, "font-size": 22, opacity: 0.6 }, face)];
}

/** A picture of a face. Screen readers skip it, so whatever holds it must say the face in words. */
export function facePicture(face, extra = "", dice = null) {
  const attributes = { class: `face ${extra}`, "aria-hidden": true };
  if (BONE_SIDES.includes(face)) return el("img", { ...attributes, src: `static/${face}.png`, alt: "" });
  const body = face === NO_DIE ? { fill: "none", stroke: "currentColor", "stroke-dasharray": 9 } : { fill: "#fffaf0", stroke: "#a39a82" };
  return svg(
    "svg",
    { ...attributes, viewBox: "-50 -50 100 100" },
    svg("rect", { x: -48, y: -48, width: 96, height: 96, rx: 20, "stroke-width": 3, ...body }),
    dice?.names[face] ? namedFace(face, dice) : PIPS[face]?.map(([x, y]) => svg("circle", { cx: 24 * x, cy: 25 * y, r: 9.5, fill: INK })),
    SIGNS[face] && svg(...SIGNS[face]),
  );
}

/** A row of faces, which a screen reader reads out. `classOf(face, index)` may set some apart. */
export const faceRow = (faces, classOf = () => "", dice = null) =>
  el(
    "div",
    { class: "faces", role: "img", "aria-label": faces.map((face) => faceName(face, dice)).join(", ") },
    faces.map((face, index) => facePicture(face, classOf(face, index), dice)),
  );
