// The buttons that the tray offers now, its questions, and the keyboard.

import { $, button, el, fill, named } from "./dom.js";
import { faceRow } from "./faces.js";
import { closeUp, correct, enterThrow, tapDie } from "./hand.js";
import { sayIn } from "./language.js";
import { act, on, tray } from "./link.js";

const MOST_CLOSE_UPS = 3;
const KEY_NAMES = { " ": sayIn("key", "Space") };
const DIALOGS = { correct: () => correct(), enter: enterThrow, "new-game": () => $("#open-new-game").click() };

async function run(action) {
  if (!action.open) return;
  if (action.dialog) DIALOGS[action.dialog]();
  else if (!(await act(action.command, action.arguments)) && tray.paired) DIALOGS[action.dialog_if_refused]?.();
}

function buttonFor(action) {
  const { label, note, key, look, open, once } = action;
  const attributes = { class: look || null, "aria-disabled": !open, "aria-keyshortcuts": key === " " ? "Space" : key.toUpperCase(), "data-once": once };
  const words = note ? el("span", {}, label, el("small", {}, " ", named(note))) : label;
  return button([words, el("kbd", { "aria-hidden": true }, KEY_NAMES[key] ?? key.toUpperCase())], () => run(action), attributes);
}

on("change", ({ actions, asking, places, teaching, dice }) => {
  const pictures = places.map(closeUp).filter(Boolean).slice(0, MOST_CLOSE_UPS);
  const steps = teaching && faceRow(dice.faces, (face) => (face === places[0].face ? "now" : ""));
  fill($("#prompt"), pictures.length > 0 && el("span", { class: "close-ups" }, pictures), asking && el("span", {}, asking), steps);
  fill($("#controls"), tray.paired && actions.map(buttonFor));
});

// A clicked button gives up the focus, so that Space throws and does not press that button again.
addEventListener("click", ({ detail, target }) => detail && !$("dialog[open]") && target.closest("button")?.blur(), { capture: true });

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const forButton = key === " " && target.matches("button, [tabindex]");
  if (!tray.state || event.repeat || event.ctrlKey || event.metaKey || event.altKey || forButton || $("dialog[open]")) return;
  const letter = key.toLowerCase();
  const found = tray.state.actions.find((each) => each.key === letter);
  const link = [...document.querySelectorAll("nav button:not([hidden])")].find((each) => each.getAttribute("aria-keyshortcuts") === key.toUpperCase());
  if (found) run(found);
  else if (link) link.click();
  else if (/^[1-6]$/.test(key)) tapDie(+key);
  else if (letter === "k") act("/api/press", { button: "keep" });
  else if (letter === "e") enterThrow();
  else return;
  event.preventDefault();
});
