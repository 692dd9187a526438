// The playing area, shown on a picture and drawn with a finger. Its corners are fractions of the picture.

import { fill, svg } from "./dom.js";

const MOST_CORNERS = 24;
/** The smallest area, as a share of the picture. Anything smaller is taken for a slip of the finger. */
const SMALLEST_AREA = 0.03;

export const outlineLayer = () => svg("svg", { class: "outline", viewBox: "0 0 1 1", preserveAspectRatio: "none" });

/** Dim all that lies outside the area. */
export function showOutline(outline, area) {
  const corners = area?.join(" ");
  fill(outline, area && [svg("path", { d: `M0,0H1V1H0Z M${corners}Z` }), svg("polygon", { points: corners })]);
}

/** `onDrawn` gets the area, or null after a slip of the finger. */
export function drawByFinger(picture, outline, onDrawn, isWanted = () => true) {
  let path = null;
  const place = ({ clientX, clientY }) => {
    const { left, top, width, height } = picture.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) => +Math.min(1, Math.max(0, share)).toFixed(3));
  };
  picture.onpointerdown = (event) => {
    if (!isWanted()) return;
    picture.setPointerCapture(event.pointerId);
    path = [place(event)];
  };
  picture.onpointermove = (event) => path && showOutline(outline, (path = [...path, place(event)]));
  picture.onpointerup = picture.onpointercancel = () => {
    if (path) onDrawn(areaOf(path));
    path = null;
  };
}

/** A loop is its own outline, and a stroke from corner to corner stands for its rectangle. */
function areaOf(path) {
  const [xs, ys] = [0, 1].map((axis) => path.map((point) => point[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const boxed = (right - left) * (bottom - top);
  if (boxed < SMALLEST_AREA) return null;
  const loop = path.filter((_, index) => index % Math.ceil(path.length / MOST_CORNERS) === 0);
  const enclosed = Math.abs(loop.reduce((sum, [x, y], index) => sum + x * loop.at(index - 1)[1] - y * loop.at(index - 1)[0], 0)) / 2;
  return enclosed > boxed / 3 ? loop : [[left, top], [right, top], [right, bottom], [left, bottom]];
}
