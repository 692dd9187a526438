// A plain text box for the definitions in the data folder, since a Pi has no editor to hand.

import { complain, openDialog, toast } from "./dialog.js";
import { $, button, el } from "./dom.js";
import { ask } from "./link.js";
import { preferences } from "./preferences.js";

/** What was typed outlives the dialog and the page. A draft has its `text`, and the text that it `was`. A new game's has no file. */
const drafts = {
  get: (file = "") => JSON.parse(preferences[`draft ${file}`] ?? "null"),
  set: (file = "", draft) => (preferences[`draft ${file}`] = JSON.stringify(draft)),
  delete: (file = "") => delete preferences[`draft ${file}`],
  files: () => Object.keys(preferences).filter((key) => key.startsWith("draft ")).map((key) => key.slice("draft ".length)),
};

const HELP = [
  ['name = "our-game"', "Words go in quotes. Plain keys come before the first [heading], and # begins a comment."],
  ['pair = { dice = "2 alike", points = 10 }', "Under a heading, each line scores. Of hands, the first that fits counts, so put the best on top."],
  ["dice =", '"6 5 4", "3 alike", "3 alike + 2 alike", "4 in a row", "4 different", "1 2 3 or 4 5 6", "every 6" or "anything"'],
  ["points =", '50, "100 x face", "10 per die" or "sum". Hands and scorecards also have "sum of all" and "sum of the rest".'],
  ['engine = "push your luck"', "Has [scores], and keys such as target, on_board, hot_dice and bust_on."],
  ['engine = "hands"', 'Has [hands], throws, and each_round = "lowest pays", "points add up", "best takes the pot" or "points go to the pot".'],
  ['engine = "scorecard"', "Has [upper] and [lower], throws, bonus and bonus_at."],
];

/** `onsaved` is called with the name of a game that has been saved. */
export async function editOwnGames(onsaved) {
  const answer = await ask("/page/own-games");
  if (!answer) return;
  const item = (label, about, game) => button([label, el("small", {}, about)], () => edit(game, onsaved));
  const starters = el(
    "select",
    { "aria-label": "Start a new game from", onchange: () => startFrom(answer.starters[starters.selectedIndex - 1]) },
    el("option", {}, "Start a new game from…"),
    answer.starters.map(({ title }) => el("option", {}, title)),
  );
  function startFrom({ text }) {
    starters.selectedIndex = 0;
    if (drafts.get() && !confirm("Discard the new game that is not saved yet?")) return;
    drafts.delete();
    edit({ title: "A new game", text }, onsaved);
  }
  async function importFile({ target }) {
    const imported = await ask("/page/own-games/import", target.files[0]);
    target.value = "";
    if (!imported) return;
    await editOwnGames(onsaved);
    toast(imported.text);
  }
  const about = ({ file, fault }) => (drafts.get(file) ? "Has changes that are not saved yet" : fault ? `Cannot be played: ${fault}` : file);
  const unfiled = drafts.files().filter((file) => !answer.files.some((game) => game.file === file));
  openDialog(
    "Your own games",
    el(
      "div",
      { class: "menu" },
      answer.files.map((game) => item(game.title, about(game), game)),
      unfiled.map((file) => item(file || "A new game", "Not saved yet", { file: file || undefined, title: file || "A new game", text: "" })),
    ),
    starters,
    el("p", { class: "soft" }, "A game is a few lines of text. Take the one most like yours, and change its name and its numbers."),
    el("label", { class: "stack" }, "Or import a game’s file", el("input", { type: "file", onchange: importFile })),
  );
}

function edit({ file, title, text, fault }, onsaved) {
  const was = drafts.get(file)?.was ?? text;
  const box = el(
    "textarea",
    {
      class: "definition",
      "aria-label": "Definition",
      spellcheck: "false",
      autocapitalize: "none",
      autocorrect: "off",
      oninput: () => (box.value === text ? drafts.delete(file) : drafts.set(file, { text: box.value, was })),
    },
    drafts.get(file)?.text ?? text,
  );

  /** The box has no line numbers, so the line that a message names is selected. */
  function showMistake() {
    const number = Number(/^line (\d+):/i.exec($("dialog[open] .problem")?.textContent)?.[1]);
    if (!number) return;
    const lines = box.value.split("\n");
    const end = lines.slice(0, number).join("\n").length;
    box.focus();
    box.setSelectionRange(end - (lines[number - 1] ?? "").length, end);
    box.scrollTo(0, (box.scrollHeight * number) / lines.length - box.clientHeight / 2);
  }

  async function send(changed, then) {
    const answer = await ask("/page/own-games", { file, was, text: changed });
    if (!answer) return showMistake();
    if (answer.conflict) return offerCopy(answer.conflict);
    drafts.delete(file);
    then(answer);
  }

  function offerCopy(reason) {
    complain(`${reason}. Yours can be saved beside it`);
    choices.hidden = false;
  }

  async function saveCopy() {
    const copy = await ask("/page/own-games/import", new Blob([box.value]));
    if (!copy) return showMistake();
    drafts.delete(file);
    await onsaved(copy.game);
    toast(copy.text);
  }

  function discard() {
    if (!confirm("Discard what you typed?")) return;
    drafts.delete(file);
    editOwnGames(onsaved);
  }

  const choices = el("div", { class: "row spread", hidden: true }, button("Discard mine", discard), button("Save mine as a copy", saveCopy, { class: "primary" }));
  const remove = () => confirm(`Delete “${title}”? Games already played stay in the history.`) && send(null, () => editOwnGames(onsaved));
  const help = el("dl", { class: "syntax", tabindex: 0, "aria-label": "Help", hidden: true }, HELP.map(([code, words]) => [el("dt", {}, code), el("dd", {}, words)]));
  const toggleHelp = ({ target }) => target.setAttribute("aria-expanded", !help.toggleAttribute("hidden"));
  const dialog = openDialog(
    title,
    el("div", { class: "panes" }, box, help),
    choices,
    el(
      "div",
      { class: "row spread" },
      button("Back", () => editOwnGames(onsaved), { class: "plain" }),
      file && button("Delete", remove, { class: "plain" }),
      file && el("a", { href: `/page/own-games/${encodeURIComponent(file)}`, download: file }, "Export"),
      button("Help", toggleHelp, { class: "plain", "aria-expanded": false }),
      button("Save", () => send(box.value, ({ game }) => onsaved(game)), { class: "primary" }),
    ),
  );
  dialog.classList.add("editor");
  complain(fault);
  showMistake();
}
