// Choosing a game from all that there are: the latest first, with a search that knows their other names.

import { el } from "./dom.js";
import { faceRow } from "./faces.js";
import { language, plural, say, sayIn } from "./language.js";

const TRAYS_OWN = ["bones", "moguls", "astragali"];
const MOST_LATEST = 4;

const plain = (text) => text.toLowerCase().normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "");
const diceOf = ({ count, kind }) => (kind === "astragali" ? plural("{count} bone", "{count} bones", count) : plural("{count} die", "{count} dice", count));

function groupsOf(games, latest) {
  const byName = (name) => games.find((game) => game.name === name);
  const isVariant = (game) => byName(game.variant_of) && !byName(game.variant_of).variant_of;
  const withVariants = (list) => list.flatMap((game) => [game, ...games.filter((each) => isVariant(each) && each.variant_of === game.name)]);
  const recent = latest.map(byName).filter(Boolean).slice(0, MOST_LATEST);
  const others = games.filter((game) => !TRAYS_OWN.includes(game.name) && !isVariant(game)).sort((a, b) => a.title.localeCompare(b.title, language));
  const rest = [[sayIn("games", "dicetray’s own"), TRAYS_OWN.map(byName)], [sayIn("games", "Your own"), others.filter(({ own }) => own)], [say("More games"), others.filter(({ own }) => !own)]];
  return [[sayIn("games", "Latest"), recent], ...rest.map(([title, list]) => [title, withVariants(list).filter((game) => !recent.includes(game))])];
}

export function gameChooser({ games, latest }, chosen, onchange) {
  const list = el("div", { class: "games", role: "radiogroup", "aria-label": say("Game") });
  const search = el("input", { type: "search", placeholder: say("Search, as for Kniffel"), "aria-label": say("Search the games"), oninput: draw, onkeydown: chooseFirst });

  function chooseFirst(event) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    list.querySelector("input")?.click();
  }

  const option = (game, group) =>
    el(
      "label",
      { class: group.some(({ name }) => name === game.variant_of) ? "variant" : null },
      el("input", { type: "radio", name: "game", checked: game === chosen, "aria-label": game.title, onchange: () => onchange((chosen = game)) }),
      faceRow([game.dice.faces.at(games.indexOf(game) % game.dice.faces.length)]),
      el("span", {}, el("b", {}, game.title), el("small", {}, ` ${[diceOf(game.dice), ...game.also.filter((name) => name !== game.title).slice(0, 3)].join(" · ")}`), el("small", { class: "line" }, game.summary)),
    );

  function draw() {
    const fits = (game) => [game.title, game.name, ...game.also].some((name) => plain(name).includes(plain(search.value)));
    const found = groupsOf(games, latest).map(([title, group]) => [title, group.filter(fits)]).filter(([, group]) => group.length);
    const rows = found.flatMap(([title, group]) => [el("h3", {}, title), ...group.map((game) => option(game, group))]);
    // This avoids `fill`: a radio that was updated in place would stay checked while it came to stand for another game.
    list.replaceChildren(...(rows.length ? rows : [el("p", { class: "soft" }, say("No game has that name."))]));
  }

  draw();
  requestAnimationFrame(() => list.scrollTo(0, (list.querySelector("label:has(:checked)")?.offsetTop ?? 0) - list.clientHeight / 2));
  return el("div", { class: "stack" }, search, list);
}
