// The parts of the new-game form. Each gives its `node`, and `read()` for what has been filled in.

import { button, capital, el, fill, labelled } from "./dom.js";
import { plural, say, sayIn } from "./language.js";
import { opponentChooser } from "./opponents.js";

export const MOST_PLAYERS = 12;
const TEAMS = [sayIn("team", "Red"), sayIn("team", "Blue")];

/** `seating` has the `seats`, each a name and perhaps a team, and `inTeams`. `seating()` gives that back, whatever the game. */
export function playersField(game, seating) {
  const rows = el("div", { class: "menu" });
  const inTeams = el("input", { type: "checkbox", checked: seating.inTeams, onchange: () => refresh() });
  const teamed = () => game.teams && inTeams.checked;
  const adding = button(say("Add a player"), () => add("").querySelector("input").focus());

  function smallestTeam() {
    const teams = seats().map(({ team }) => team).filter(Boolean);
    const size = (team) => teams.filter((each) => each === team).length;
    const known = [...new Set(teams)];
    return known.length < 2 ? TEAMS.find((team) => !known.includes(team)) : known.sort((a, b) => size(a) - size(b))[0];
  }

  function add(name, team = smallestTeam()) {
    const remove = () => {
      row.remove();
      refresh();
      adding.focus();
    };
    const row = el(
      "div",
      { class: "row" },
      el("input", { value: name, maxlength: 64, autocomplete: "off", autocapitalize: "words" }),
      el("input", { value: team, maxlength: 64, autocomplete: "off", placeholder: say("Team") }),
      button("✕", remove, { class: "plain" }),
    );
    rows.append(row);
    refresh();
    return row;
  }

  function refresh() {
    [...rows.children].forEach(({ children: [name, team, remove] }, index) => {
      const number = index + 1;
      name.placeholder = say("Player {number}", { number });
      name.setAttribute("aria-label", name.placeholder);
      team.setAttribute("aria-label", say("Team of player {number}", { number }));
      remove.setAttribute("aria-label", say("Remove player {number}", { number }));
      team.hidden = !teamed();
    });
    adding.hidden = rows.children.length >= MOST_PLAYERS;
  }

  const seats = () => [...rows.children].map(({ children: [name, team] }) => ({ name: name.value.trim(), team: team.value.trim() }));

  function read() {
    const filled = seats().filter(({ name }) => name);
    if (!teamed()) return filled.map(({ name }) => name);
    const teams = new Map();
    for (const { name, team } of filled) teams.set(team || name, [...(teams.get(team || name) ?? []), name]);
    return [...teams]; // An object would put teams that are named by numbers in order of size.
  }

  seating.seats.forEach(({ name, team }) => add(name, team));
  const bots = game.bots && opponentChooser(() => seats().map(({ name }) => name), add);
  const teaming = game.teams && el("label", {}, inTeams, say("In teams"));
  return {
    node: el("fieldset", {}, el("legend", {}, say("Players, in seating order")), rows, el("div", { class: "row spread wrap" }, adding, bots, teaming)),
    read,
    seating: () => ({ seats: seats(), inTeams: inTeams.checked }),
  };
}

/** The game's length and style are in plain view, and its other settings folded away. */
export function settingsField(game, values) {
  const settings = game.settings.map((setting) => ({ ...setting, ...settingInput(setting, String(values[setting.name] ?? setting.default)) }));
  const row = ({ title, about, input }) => labelled(capital(title), capital(about), input);
  const isMain = ({ name }) => name === game.length || name === "style";
  const others = settings.filter((setting) => !isMain(setting));
  const changed = (among) => among.filter((setting) => setting.value() !== setting.default);
  const summary = el("summary", {});
  const reset = button(say("Reset to the standard rules"), () => {
    settings.forEach((setting) => setting.reset());
    refresh();
  });

  function refresh() {
    const count = changed(others).length;
    fill(summary, count ? plural("House rules ({count} changed)", "House rules ({count} changed)", count) : say("House rules"));
    reset.hidden = !changed(settings).length;
    settings.forEach((setting) => setting.input.classList.toggle("changed", setting.value() !== setting.default));
  }

  refresh();
  return {
    node: el("div", { class: "menu rules", oninput: refresh }, settings.filter(isMain).map(row), others.length > 0 && el("details", {}, summary, others.map(row)), reset),
    read: () => Object.fromEntries(changed(settings).map((setting) => [setting.name, setting.value()])),
  };
}

function settingInput({ name, choice_titles, default: usual }, value) {
  const options = Object.keys(choice_titles);
  if (options.includes("true")) {
    const input = el("input", { name, type: "checkbox", checked: value === "true" });
    return { input, value: () => String(input.checked), reset: () => (input.checked = usual === "true") };
  }
  const input = options.length
    ? el("select", { name }, options.map((option) => el("option", { value: option, selected: option === value }, choice_titles[option])))
    : el("input", { name, value, placeholder: usual, inputmode: /^\d+$/.test(usual) && "numeric", autocomplete: "off" });
  return { input, value: () => input.value.trim() || usual, reset: () => (input.value = usual) };
}
