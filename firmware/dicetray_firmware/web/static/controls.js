// The buttons that make sense now, the tray's questions, and the keyboard.

import { $, button, el, figure, fill, named } from "./dom.js";
import { faceName, faceRow } from "./faces.js";
import { closeUp, correct, enterThrow, isHeld, tapDie } from "./hand.js";
import { act, on, press, tray } from "./link.js";

const QUESTIONS = {
  faces: "Are the marked dice right? Tap one to change it.",
  cocked: "The marked die is not lying flat. Throw it again, or accept it.",
  which: "Which dice were kept? Tap them.",
};
/** A tap that comes sooner after a win was meant for the game. */
const WIN_MS = 2000;
const MOST_CLOSE_UPS = 3;
const KEY_NAMES = { " ": "Space" };

/** `open` is false for a button that keeps its place but cannot be used now. A second quick tap on a `once` button is a slip. */
const control = (label, key, run, { look, open = true, once = false } = {}) => ({ label, key, run, look, open, once });
const withNote = (label, note) => (note ? el("span", {}, label, el("small", {}, " ", note)) : label);
const tap = (label, name, options) => control(label, name[0], () => press(name), options);
const MAIN = { look: "primary" };
const ANSWER = { ...MAIN, once: true };

let justWon = false;

function controlsFor(state) {
  const drop = tap("Drop this throw", "undo", { once: true });
  const fix = control("Correct", "c", () => correct(), { open: state.places.length > 0 && !state.rolling });
  if (state.teaching) return [tap("Take the picture", "keep", MAIN), tap("Skip this face", "bank"), tap("Give up", "undo")];
  if (state.prompt?.title) return menuControls(state);
  if (state.question === "whose" && state.offers.length) return [banking(state), drop];
  if (state.question === "whose") {
    const same = tap(withNote("Same player’s", named(state.to_play)), "keep", { ...ANSWER, open: state.counts.includes(state.places.length) });
    return [same, tap(withNote("Next player’s", state.next_player && named(state.next_player)), "bank", { look: "gold", once: true }), drop];
  }
  if (state.question === "which") return [tap("These were kept", "keep", ANSWER), fix, drop];
  if (state.question === "count") return [throwing(state), !state.counts.length && banking(state), fix, drop].filter(Boolean);
  if (state.question) return [tap("Yes, score it", "keep", ANSWER), fix, drop];
  const stepping = [tap("Undo", "undo", { open: state.can.undo && isStill(state), once: true }), control("Redo", "y", () => act("/page/redo"), { open: state.can.redo, once: true })];
  if (state.over) return [control("Rematch", "k", rematch, { ...MAIN, open: !justWon }), fix, ...stepping].filter(Boolean);
  const turn = turnControls(state).map((each) => each && { ...each, open: each.open && !state.computer_plays });
  return [...turn, fix, ...stepping].filter(Boolean);
}

/** A tray with no game to resume starts with its menu at the choice of game, which nobody has asked for. */
const isFirstChoice = ({ prompt, can }) => prompt.title === "Game" && !can.undo;

function menuControls(state) {
  const setUp = control("New game", "n", () => $("#open-new-game").click(), { look: "gold" });
  return [state.camera !== "real" && !state.over && throwing(state), setUp, tap(isFirstChoice(state) ? `Play ${state.title}` : "Close the menu", "bank")].filter(Boolean);
}

function throwing(state) {
  const open = state.counts.length > 0 && !state.rolling;
  const left = state.choosing && !state.question && state.dice.count > 1 && state.places.filter((place) => !isHeld(place)).length;
  const label = left ? `Throw ${left} ${left === 1 ? "die" : "dice"}` : "Throw";
  const holdsAll = left === 0 && state.offer;
  if (state.camera === "virtual") return control(label, " ", () => act("/api/throw"), { ...MAIN, open: open && !holdsAll });
  const entering = state.dice.faces_matter ? "Enter a throw" : "Enter the dropped";
  if (state.camera === "none" || state.troubles.camera) return control(entering, "e", enterThrow, { ...MAIN, open });
  return state.question ? control("Enter by hand", "e", enterThrow) : !state.has_choices || state.tiles.length ? control(entering, "e", enterThrow, { ...MAIN, open }) : tap("Keep", "keep", { ...MAIN, open: state.choosing });
}

const isStill = (state) => !(state.rolling && state.camera === "virtual");

function banking(state) {
  const { bank_word, offer, in_turn, status } = state;
  const open = state.can.bank && isStill(state);
  if (!state.card.length && (offer || state.tiles.length)) return tap(`${bank_word} ${offer?.title ?? ""}`.trim(), "bank", { look: "gold", once: true, open });
  const points = offer ? state.selected_points : state.bank_points;
  const label = in_turn && !("pot" in status) ? `${bank_word} ${figure(points)}` : bank_word;
  const hand = in_turn && "round" in status && state.turn?.throws.at(-1)?.name;
  return tap(withNote(label, offer ? `in ${offer.title}` : hand && `on ${hand}`), "bank", { look: "gold", once: true, open });
}

function turnControls(state) {
  // Virtual bones cannot be caught, so claiming them all would be points for nothing.
  const banks = state.bank_word && (state.dice.faces_matter || state.camera !== "virtual");
  return [throwing(state), banks && banking(state), state.can.pass && control("Pass", "p", () => press("bank", true), { open: isStill(state), once: true })];
}

async function rematch() {
  // So many may have left that it takes new players.
  if (!(await act("/page/rematch")) && tray.state.over && tray.paired && !tray.state.kiosk) $("#open-new-game").click();
}

function promptFor(state) {
  const { prompt, question, waiting } = state;
  if (!prompt) return state.choosing_box && state.counts.length ? ["A box is being chosen on the tray. Undo goes back to the dice."] : [];
  if (state.teaching) {
    const face = state.places[0].face;
    const steps = faceRow(state.dice.faces, (each) => (each === face ? "now" : ""));
    return [`Lay all the dice out afresh with ${face} up, for picture ${prompt.short.split(" ")[1].replace("/", " of ")}.`, steps];
  }
  if (isFirstChoice(state)) return [`Choose a new game, or throw to play ${state.title}.`];
  if (prompt.title) return [`The tray’s LEDs show a menu, at ${prompt.title}: ${prompt.short}.${state.over ? "" : " A throw closes it."}`];
  if (prompt.short === "HAND") return ["A hand hides the marked die. Take it away, and the tray will look again."];
  const counted = question === "count" && prompt.text.split(". ")[0] + ".";
  if (question === "whose" && state.offers.length) return [`Dice were thrown before ${state.to_play} had chosen. Choose now, and they count.`];
  const box = state.offer ? ` The next player’s puts ${state.selected_points} in ${state.offer.title}, or tap another box.` : "";
  const whose = question === "whose" && `A full handful came in ${state.to_play}’s turn. Whose throw is it?${box}`;
  const thrown = state.asked.length > 0 && ` Then came ${state.asked.map((face) => faceName(face, state.dice.names)).join(" ")}.`;
  const pictures = state.places.map(closeUp).filter(Boolean).slice(0, MOST_CLOSE_UPS);
  const text = el("span", {}, QUESTIONS[question] || counted || whose || prompt.text, thrown, waiting > 0 && ` More throws waiting: ${waiting}.`);
  return [pictures.length > 0 && el("span", { class: "close-ups" }, pictures), text];
}

function draw(state) {
  fill($("#prompt"), promptFor(state));
  const buttons = controlsFor(state).map(({ label, key, run, look, open, once }) => {
    const name = KEY_NAMES[key] ?? key.toUpperCase();
    const attributes = { class: look, "aria-disabled": !open, "aria-keyshortcuts": name, "data-once": once };
    return button([label, el("kbd", { "aria-hidden": true }, name)], () => open && run(), attributes);
  });
  fill($("#controls"), tray.paired && buttons);
}

let wasOver;

on("change", (state) => {
  if (state.over && wasOver === false) {
    justWon = true;
    setTimeout(() => {
      justWon = false;
      draw(tray.state);
    }, WIN_MS);
  }
  wasOver = state.over;
  draw(state);
});

// After a click or a touch, Space must throw, and not press that button again.
addEventListener("click", ({ detail, target }) => detail && !$("dialog[open]") && target.closest("button")?.blur(), { capture: true });

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const forButton = key === " " && target.matches("button, [tabindex]");
  if (!tray.state || event.repeat || event.ctrlKey || event.metaKey || event.altKey || forButton || $("dialog[open]")) return;
  const letter = key.toLowerCase();
  const found = controlsFor(tray.state).find((each) => each.key === letter);
  const link = [...document.querySelectorAll("nav button:not([hidden])")].find((each) => each.getAttribute("aria-keyshortcuts") === key.toUpperCase());
  if (found) found.open && found.run();
  else if (link) link.click();
  else if (/^[1-6]$/.test(key)) tapDie(+key);
  else if (letter === "k") press("keep");
  else if (letter === "e") enterThrow();
  else return;
  event.preventDefault();
});
