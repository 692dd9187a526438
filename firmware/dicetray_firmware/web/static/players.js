// Changing the players and the target of the game on the table. Each change is a move, made at once.

import { holdComputers } from "./computers.js";
import { complain, dropRepeatedToast, openDialog } from "./dialog.js";
import { button, capital, el, fill, flags } from "./dom.js";
import { say, sayIn } from "./language.js";
import { ask, mayPlay, on, tray } from "./link.js";
import { opponentChooser } from "./opponents.js";
import { MOST_PLAYERS } from "./setup-form.js";

let draw = () => {};
let sending = Promise.resolve();
/** Why the latest change was refused, until something else is typed. */
let refusal;
/** The tray's latest message about a player leaving. It may also say what became of their throw that was in question. */
let fullerNews;
on("event", ({ about, text }) => (fullerNews = about === "leave" && text));
on("change", (state) => draw(state));

/** Requests go one at a time, and each is worded by the state that the last one left, so a tap may follow a rename. */
function send(request) {
  sending = sending.then(() => request(tray.state));
  return sending;
}

const refuse = (text) => complain((refusal = text));

function adjust(lineFor, ...typed) {
  const mark = typed.join("").match(/[,#]/);
  if (mark) return refuse(say("a name may not contain “{mark}”", { mark: mark[0] }));
  return send(async (state) => {
    const after = await ask("/api/move", { move: lineFor(state) }, refuse);
    if (after) tray.state = after;
    return after;
  });
}

function swapped(items, at, step) {
  const result = [...items];
  [result[at], result[at + step]] = [items[at + step], items[at]];
  return result;
}

const order = (seats) => `order ${seats.flatMap((seat) => seat.members).join(", ")}`;

/** A row of the list. `fill` reuses its buttons as the game changes, so they know their row only by its position. */
function row({ name, label, at, among, move, remove, team, playing }) {
  const { over } = tray.state;
  const arrow = (sign, meaning, step) => {
    const open = Boolean(among[at + step]) && !over;
    return button(sign, () => open && move(step), { class: "plain", "aria-label": meaning, "aria-disabled": !open, "data-once": true });
  };
  return el(
    "li",
    { class: flags({ row: true, team, playing }) },
    el("input", { value: name, "aria-label": label, "data-team": team, maxlength: 64, autocomplete: "off", autocapitalize: "words", enterkeyhint: "done" }),
    arrow("↑", say("Move {name} up", { name }), -1),
    arrow("↓", say("Move {name} down", { name }), 1),
    button("✕", remove, { class: "plain", "aria-label": sayIn("button", "{name} leaves", { name }), disabled: !remove || over, "data-once": true }),
  );
}

function rowsOf(seat, place, { seats, to_play }) {
  const moveSeat = (step) => adjust((now) => order(swapped(now.seats, place, step)));
  const members = seat.members.map((name, at) => {
    const moveMember = (step) =>
      adjust((now) => order(now.seats.map((each, index) => (index === place ? { members: swapped(each.members, at, step) } : each))));
    const position = seat.team ? { at, among: seat.members, move: moveMember } : { at: place, among: seats, move: moveSeat };
    const remove = () => adjust((now) => `leave ${now.seats[place].members[at]}`);
    return row({ name, label: say("Name of {name}", { name }), remove, playing: name === to_play, ...position });
  });
  const label = say("Name of team {team}", { team: seat.name });
  return [seat.team && row({ name: seat.name, label, at: place, among: seats, move: moveSeat, team: true }), ...members];
}

function nameList() {
  let was;
  const onchange = async ({ target }) => {
    const [old, name] = [was, target.value.trim()];
    const line = target.hasAttribute("data-team") ? `rename team ${old}: ${name}` : `rename ${old}, ${name}`;
    if (name && name !== old && (await adjust(() => line, name)) && was === old) was = name;
    target.value = target.defaultValue;
  };
  const list = el("ol", { class: "seating", "aria-label": say("Players, in seating order"), onchange });
  list.addEventListener("focusin", ({ target }) => (was = target.defaultValue));
  list.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.matches("input") && target.blur());
  return list;
}

const form = (onsubmit, ...fields) => el("form", { class: "row", onsubmit }, fields);

function joining({ has_choices }) {
  const name = el("input", { placeholder: say("Who joins?"), "aria-label": say("Who joins?"), maxlength: 64, autocomplete: "off", autocapitalize: "words" });
  const team = el("select", { "aria-label": say("Their team") });
  const join = (who) => adjust(() => (team.value ? `join team ${team.value}: ${who}` : `join ${who}`), who);
  const taken = () => tray.state.seats.flatMap((seat) => seat.members);
  const submit = async () => {
    // The box is emptied at once, or closing the dialog before the answer would send the name again.
    const who = name.value;
    name.value = "";
    if (!(await join(who))) name.value ||= who;
  };
  const node = el("div", { class: "menu" }, team, form(submit, name, el("button", {}, sayIn("button", "Join"))), has_choices && opponentChooser(taken, join));
  const show = ({ seats, over }) => {
    node.hidden = over || taken().length >= MOST_PLAYERS;
    team.hidden = !seats.some((seat) => seat.team);
    const option = (seat) => el("option", { value: seat.name }, say("In {team}", { team: seat.name }));
    const chosen = team.value;
    fill(team, el("option", { value: "" }, say("In the smallest team")), !team.hidden && seats.map(option));
    // Options are reused by position, which follows a team that is renamed but not one that has moved.
    if (seats.some((seat) => seat.name === chosen)) team.value = chosen;
  };
  return { node, show, submit, isTyped: () => name.value.trim() };
}

function ending({ changeable }) {
  const value = el("input", { id: "ending", inputmode: "numeric", autocomplete: "off" });
  const label = el("label", { for: "ending" }, changeable === "target" ? say("Play to") : say("Rounds"));
  const submit = () => adjust(() => `change ${changeable}=${value.value}`);
  const node = form(submit, label, value, el("button", {}, sayIn("button", "Set")));
  const show = ({ settings, over }) => {
    node.hidden = over || !changeable;
    if (value.defaultValue !== settings[changeable]) value.value = value.defaultValue = settings[changeable];
  };
  const isTyped = () => !["", value.defaultValue, tray.state.settings[changeable]].includes(value.value.replace(/[\s,]/g, ""));
  return { node, show, submit, isTyped };
}

/** When the dialog closes, send what is still typed in it. Refusals are shown last, so that no other news hides them. */
async function finish(parts) {
  await sending;
  const refusals = new Set([refusal]);
  for (const part of parts.filter((each) => !each.node.hidden && each.isTyped())) {
    await part.submit();
    refusals.add(refusal);
  }
  complain([...refusals].filter(Boolean).map(capital).join(". "));
}

export function changePlayers() {
  if (!mayPlay()) return;
  const [list, parts, latest] = [nameList(), [joining(tray.state), ending(tray.state)], el("div", { class: "row spread latest", role: "status" })];
  const undo = () => send(({ version }) => ask("/page/undo-adjustment", { version }));
  const dialog = openDialog(say("Players and target"), latest, list, parts.map((part) => part.node));
  const { game } = tray.state;
  refusal = undefined;
  dialog.addEventListener("input", () => (refusal = undefined));
  dialog.addEventListener("close", () => tray.state.game === game && finish(parts));
  draw = (state) => {
    if (!dialog.open) return;
    if (state.game !== game) return dialog.close();
    const standing = state.over ? say("The game is over, but names can still be corrected.") : say("Scores are kept, and whoever is up keeps the turn.");
    const told = state.adjustment && [say("{text}.", { text: capital(fullerNews || state.adjustment) }), state.over && [" ", say("The game is over.")]];
    fill(latest, el("span", { class: "soft", "data-news": told ? "join leave rename order change" : null }, told || standing), told && button(say("Undo"), undo));
    dropRepeatedToast();
    fill(list, state.seats.map((seat, place) => rowsOf(seat, place, state)));
    for (const input of list.querySelectorAll("input:not(:focus)")) input.value = input.defaultValue;
    parts.forEach((part) => part.show(state));
  };
  draw(tray.state);
  holdComputers(dialog);
}
