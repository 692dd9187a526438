// Starting a game, and keeping a setup as a preset.

import { closeDialog, complain, openDialog, toast } from "./dialog.js";
import { $, button, el } from "./dom.js";
import { say } from "./language.js";
import { gameChooser } from "./library.js";
import { ask, library, mayPlay, on, tray } from "./link.js";
import { editOwnGames } from "./own-games.js";
import { playersField, settingsField } from "./setup-form.js";

/** The game on the table. Of its settings only the house rules count, since an own game's usual ones may have been edited. */
function setupOf({ game, seats, house_rules }) {
  const players = seats.some((seat) => seat.team) ? seats.map((seat) => [seat.name, seat.members]) : seats.map((seat) => seat.name);
  return { game, players, settings: Object.fromEntries(house_rules.map(({ name, value }) => [name, value])) };
}

/** A draft holds all that was typed, also the teams and the settings that the chosen game has no use for. */
function draftOf({ game, players, settings }) {
  const inTeams = players.some(Array.isArray);
  // Teams take turns, so team-mates sit apart.
  const ranks = inTeams && players.flatMap(([team, members]) => members.map((name, rank) => ({ name, team, rank })));
  const seats = inTeams ? ranks.sort((a, b) => a.rank - b.rank) : players.map((name) => ({ name }));
  return { game, seating: { seats, inTeams }, settings: { [game]: settings } };
}

async function newGame(draft = draftOf(setupOf(tray.state))) {
  const offered = mayPlay() && (await library());
  if (!offered) return;
  const chooser = el("div", {});
  const fields = el("div", { class: "stack" });
  const presetList = el("div", { class: "row wrap", role: "group", "aria-label": say("Presets"), hidden: true });
  const presetName = el("input", { placeholder: say("Name of a preset"), "aria-label": say("Name of a preset"), maxlength: 64 });
  let readSetup, readDraft;
  let saved = [];

  function showFields(game, { seating, settings }) {
    const [who, how] = [playersField(game, seating), settingsField(game, settings[game.name] ?? {})];
    fields.replaceChildren(who.node, how.node);
    readSetup = () => ({ game: game.name, players: who.read(), settings: how.read() });
    readDraft = () => ({ game: game.name, seating: who.seating(), settings: { ...settings, [game.name]: how.read() } });
  }

  function show(draft) {
    const game = offered.games.find(({ name }) => name === draft.game) ?? offered.games[0];
    chooser.replaceChildren(gameChooser(offered, game, (other) => showFields(other, readDraft())));
    showFields(game, draft);
    complain(game.name === draft.game ? "" : say("there is no game named “{name}” any more: choose another", { name: draft.game }));
  }

  async function presets(change) {
    const answer = await ask("/page/presets", change);
    if (!answer) return;
    const remove = (name) => confirm(say("Delete the preset “{name}”?", { name })) && presets({ name, setup: null });
    const chip = ({ name, setup }) =>
      el(
        "span",
        { class: "preset" },
        button(name, () => show(draftOf(setup)), { class: "plain name" }),
        button("✕", () => remove(name), { class: "plain", "aria-label": say("Delete {what}", { what: name }) }),
      );
    saved = answer.presets.map(({ name }) => name);
    presetList.replaceChildren(...answer.presets.map(chip));
    presetList.hidden = !saved.length;
    if (!change?.setup) return;
    presetName.value = "";
    toast(say("saved as the preset “{name}”, at the top", { name: change.name.trim() }));
  }

  function savePreset() {
    const name = presetName.value;
    const used = saved.find((each) => each.toLowerCase() === name.trim().toLowerCase());
    if (!used || confirm(say("Replace the preset “{name}”?", { name: used }))) presets({ name, setup: readSetup(), replace: Boolean(used) });
  }

  function ownGames() {
    const typed = readDraft();
    editOwnGames((game) => newGame({ ...typed, game }));
  }

  const start = async () => (await ask("/api/game", readSetup())) && closeDialog();
  const interrupts = tray.state.can.undo && !tray.state.over && !tray.state.endless;
  openDialog(
    say("New game"),
    presetList,
    el(
      "form",
      { class: "stack", onsubmit: start },
      chooser,
      button(say("Your own games…"), ownGames, { class: "plain" }),
      fields,
      interrupts && el("p", { class: "soft" }, say("{game} is unfinished, and is put aside. You can resume it under More, History.", { game: tray.state.title })),
      el("button", { class: "primary" }, say("Start")),
    ),
    el("form", { class: "row", onsubmit: savePreset }, presetName, el("button", {}, say("Save"))),
  );
  show(draft);
  presets();
}

$("#open-new-game").onclick = () => newGame();
on("change", (state) => ($("#open-new-game").hidden = state.kiosk || !tray.paired));
