// A tap often puts something else under the finger: the next player's buttons, a rematch, or the page behind a dialog.
// So the second of two quick taps is ignored if that has happened, or if the first was on a control marked `data-once`.

const DOUBLE_TAP = { ms: 700, pixels: 24 };

let first;
let touched = false;

function labelAt({ x, y }) {
  const control = document.elementFromPoint(x, y)?.closest("button, a, label, summary, input, select, textarea");
  return control?.getAttribute("aria-label") ?? control?.textContent;
}

function isSlip(tap) {
  if (!first || tap.timeStamp - first.timeStamp > DOUBLE_TAP.ms || Math.hypot(tap.x - first.x, tap.y - first.y) > DOUBLE_TAP.pixels) return false;
  // A mouse's double click follows its owner's own setting. Not every phone counts taps, so any quick second touch is a double.
  const isDouble = touched || tap.detail > 1;
  return first.once || (isDouble && labelAt(first) !== first.label);
}

function filterTap(tap) {
  if (!tap.detail) return; // It came from the keyboard.
  if (isSlip(tap)) {
    tap.preventDefault();
    tap.stopImmediatePropagation();
  } else {
    first = { timeStamp: tap.timeStamp, x: tap.x, y: tap.y, label: labelAt(tap), once: Boolean(tap.target.closest("[data-once]")) };
  }
}

addEventListener("pointerdown", ({ pointerType }) => (touched = pointerType !== "mouse"), { capture: true });
addEventListener("click", filterTap, { capture: true });
