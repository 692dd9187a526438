// How each game is played.

import { openDialog } from "./dialog.js";
import { $, capital, el } from "./dom.js";
import { faceName, facePicture } from "./faces.js";
import { houseRules } from "./house-rules.js";
import { say } from "./language.js";
import { gameChooser } from "./library.js";
import { library, tray } from "./link.js";

const BONE_SIDES = {
  convex: say("narrow and full, with no S"),
  flat: say("broad and smooth"),
  concave: say("broad, with a deep hollow"),
  sinuous: say("narrow, curled like an S"),
};

$("#open-rules").onclick = async () => {
  const offered = await library();
  if (!offered || !tray.state) return;
  const text = el("div", { class: "stack" });
  const side = (face) => el("figure", {}, facePicture(face), el("figcaption", {}, el("b", {}, capital(faceName(face))), el("div", {}, BONE_SIDES[face])));
  const show = ({ name, title, dice, rules }) => {
    const inPlay = name === tray.state.game;
    text.replaceChildren(
      el("h3", {}, inPlay ? say("{game}, as it is being played", { game: title }) : title),
      ...(inPlay && tray.state.house_rules.length ? [el("p", {}, houseRules(tray.state))] : []),
      ...(inPlay ? tray.state.rules : rules).map((paragraph) => el("p", {}, paragraph)),
      dice.kind === "pips" ? "" : el("div", { class: `gallery ${dice.kind}` }, dice.faces.map(side)),
    );
  };
  const playing = offered.games.find(({ name }) => name === tray.state.game) ?? offered.games[0];
  show(playing);
  const chosen = (game) => {
    show(game);
    text.closest("dialog").scrollTo(0, 0);
  };
  openDialog(say("Rules"), text, gameChooser(offered, playing, chosen));
};
