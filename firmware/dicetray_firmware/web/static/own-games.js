// A plain text box for the definitions in the data folder, since a Pi has no editor to hand.

import { complain, openDialog, toast } from "./dialog.js";
import { button, el, menuItem } from "./dom.js";
import { say } from "./language.js";
import { ask } from "./link.js";
import { preferences } from "./preferences.js";

/** Unsaved text is kept in the browser, by file name, which is empty for a new game. A draft has its `text`, and the text that it `was`. */
const drafts = {
  get: (file = "") => JSON.parse(preferences[`draft ${file}`] ?? "null"),
  set: (file = "", draft) => (preferences[`draft ${file}`] = JSON.stringify(draft)),
  delete: (file = "") => delete preferences[`draft ${file}`],
  files: () => Object.keys(preferences).filter((key) => key.startsWith("draft ")).map((key) => key.slice("draft ".length)),
};

// A definition is written in English in every language, so its own words must not be translated.
const HELP = [
  ['name = "our-game"', say("Words go in quotes. Plain keys come before the first [heading], and # begins a comment.")],
  ['pair = { dice = "2 alike", points = 10 }', say("Under a heading, each line scores. Of hands, the first that fits counts, so put the best on top.")],
  ["dice =", say('"6 5 4", "3 alike", "3 alike + 2 alike", "4 in a row", "4 different", "1 2 3 or 4 5 6", "every 6" or "anything"')],
  ["points =", say('50, "100 x face", "10 per die" or "sum". Hands and scorecards also have "sum of all" and "sum of the rest".')],
  ['engine = "push your luck"', say("Has [scores], and keys such as target, on_board, hot_dice and bust_on.")],
  ['engine = "hands"', say('Has [hands], throws, and each_round = "lowest pays", "points add up", "best takes the pot" or "points go to the pot".')],
  ['engine = "scorecard"', say("Has [upper] and [lower], throws, bonus and bonus_at.")],
];

/** `onsaved` is called with the name of a game that has been saved. */
export async function editOwnGames(onsaved) {
  const answer = await ask("/page/own-games");
  if (!answer) return;
  const item = (label, about, game) => menuItem(label, about, () => edit(game, onsaved));
  const starters = el(
    "select",
    { "aria-label": say("Start a new game from"), onchange: () => startFrom(answer.starters[starters.selectedIndex - 1]) },
    el("option", {}, say("Start a new game from…")),
    answer.starters.map(({ title }) => el("option", {}, title)),
  );
  function startFrom({ text }) {
    starters.selectedIndex = 0;
    if (drafts.get() && !confirm(say("Discard the new game that is not saved yet?"))) return;
    drafts.delete();
    edit({ title: say("A new game"), text }, onsaved);
  }
  async function importFile({ target }) {
    const imported = await ask("/page/own-games/import", target.files[0]);
    target.value = "";
    if (!imported) return;
    await editOwnGames(onsaved);
    toast(imported.text);
  }
  const about = ({ file, fault }) => (drafts.get(file) ? say("Has changes that are not saved yet") : fault ? say("Cannot be played: {fault}", { fault }) : file);
  const unfiled = drafts.files().filter((file) => !answer.files.some((game) => game.file === file));
  openDialog(
    say("Your own games"),
    el(
      "div",
      { class: "menu" },
      answer.files.map((game) => item(game.title, about(game), game)),
      unfiled.map((file) => item(file || say("A new game"), say("Not saved yet"), { file: file || undefined, title: file || say("A new game"), text: "" })),
    ),
    starters,
    el("p", { class: "soft" }, say("A game is a few lines of text. Take the one most like yours, and change its name and its numbers.")),
    el("label", { class: "stack" }, say("Or import a game’s file"), el("input", { type: "file", onchange: importFile })),
  );
}

function edit(game, onsaved) {
  const { file, title, text } = game;
  const was = drafts.get(file)?.was ?? text;
  const box = el(
    "textarea",
    {
      class: "definition",
      "aria-label": say("Definition"),
      spellcheck: "false",
      autocapitalize: "none",
      autocorrect: "off",
      oninput: () => (box.value === text ? drafts.delete(file) : drafts.set(file, { text: box.value, was })),
    },
    drafts.get(file)?.text ?? text,
  );

  /** The box has no line numbers, so the line that a message names is selected. */
  function showMistake(fault, { line_number: number }) {
    complain(fault);
    if (!number) return;
    const lines = box.value.split("\n");
    const end = lines.slice(0, number).join("\n").length;
    box.focus();
    box.setSelectionRange(end - (lines[number - 1] ?? "").length, end);
    box.scrollTo(0, (box.scrollHeight * number) / lines.length - box.clientHeight / 2);
  }

  async function send(changed, then) {
    const answer = await ask("/page/own-games", { file, was, text: changed }, showMistake);
    if (!answer) return;
    if (answer.conflict) return offerCopy(answer.conflict);
    drafts.delete(file);
    then(answer);
  }

  function offerCopy(reason) {
    complain(say("{reason}. Yours can be saved beside it", { reason }));
    choices.hidden = false;
  }

  async function saveCopy() {
    const copy = await ask("/page/own-games/import", new Blob([box.value]), showMistake);
    if (!copy) return;
    drafts.delete(file);
    await onsaved(copy.game);
    toast(copy.text);
  }

  function discard() {
    if (!confirm(say("Discard what you typed?"))) return;
    drafts.delete(file);
    editOwnGames(onsaved);
  }

  const choices = el("div", { class: "row spread", hidden: true }, button(say("Discard mine"), discard), button(say("Save mine as a copy"), saveCopy, { class: "primary" }));
  const remove = () => confirm(say("Delete “{title}”? Games already played stay in the history.", { title })) && send(null, () => editOwnGames(onsaved));
  const help = el("dl", { class: "syntax", tabindex: 0, "aria-label": say("Help"), hidden: true }, HELP.map(([code, words]) => [el("dt", {}, code), el("dd", {}, words)]));
  const toggleHelp = ({ target }) => target.setAttribute("aria-expanded", !help.toggleAttribute("hidden"));
  const dialog = openDialog(
    title,
    el("div", { class: "panes" }, box, help),
    choices,
    el(
      "div",
      { class: "row spread" },
      button(say("Back"), () => editOwnGames(onsaved), { class: "plain" }),
      file && button(say("Delete"), remove, { class: "plain" }),
      file && el("a", { href: `/page/own-games/${encodeURIComponent(file)}`, download: file }, say("Export")),
      button(say("Help"), toggleHelp, { class: "plain", "aria-expanded": false }),
      button(say("Save"), () => send(box.value, ({ game }) => onsaved(game)), { class: "primary" }),
    ),
  );
  dialog.classList.add("editor");
  showMistake(game.fault, game);
}
