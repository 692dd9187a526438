// A tap often puts something else under the finger: the next player's buttons, a rematch, or the page behind a dialog.
// So the second of two quick taps counts only if it falls on the same control, and that control may be repeated.

const DOUBLE_TAP = { ms: 700, pixels: 24 };

let first;
let touched = false;

const controlAt = (target) => target.closest("button, a, label, summary, input, select, textarea");
const labelOf = (control) => control?.getAttribute("aria-label") ?? control?.textContent;

function isSecondTap({ target, detail, timeStamp, clientX: x, clientY: y }) {
  if (!first || timeStamp - first.timeStamp > DOUBLE_TAP.ms || Math.hypot(x - first.x, y - first.y) > DOUBLE_TAP.pixels) return false;
  // A mouse knows a double click by its owner's own setting, but not every phone counts taps.
  const doubled = touched || detail > 1;
  const control = controlAt(target);
  const isSame = labelOf(control) === first.label || (control && first.control?.control === control);
  return first.once || (doubled && !isSame);
}

addEventListener("pointerdown", ({ pointerType }) => (touched = pointerType !== "mouse"), { capture: true });

addEventListener(
  "click",
  (click) => {
    if (!click.detail) return; // It came from the keyboard.
    if (isSecondTap(click)) {
      click.preventDefault();
      return click.stopImmediatePropagation();
    }
    const control = controlAt(click.target);
    first = { timeStamp: click.timeStamp, x: click.clientX, y: click.clientY, control, label: labelOf(control), once: control?.hasAttribute("data-once") };
  },
  { capture: true },
);
