// What a game shows besides its dice: a row of tiles, a list to choose from, and a count of each face.

import { $, button, el, fill, flags } from "./dom.js";
import { facePicture } from "./faces.js";
import { say } from "./language.js";
import { act, on, tray } from "./link.js";

const tiles = el("div", { id: "tiles", role: "list", "aria-label": say("Tiles") });
const offers = el("div", { id: "offers", role: "group", "aria-label": say("Choices") });
const tally = el("div", { id: "tally", role: "list", "aria-label": say("How many show each face") });
$("#hand").before(tiles, tally);
$("#controls").before(offers);

function tileOf({ label: tile, open }) {
  const label = open ? say("{tile}, open", { tile }) : say("{tile}, shut", { tile });
  return el("span", { role: "listitem", class: flags({ shut: !open }), "aria-label": label }, tile);
}

function offerOf({ box, move, title, hinted }, state) {
  const open = tray.paired && state.can.choose;
  const label = state.tiles.length ? say("shut {tiles}", { tiles: title }) : say("choose {choice}", { choice: title });
  return button(title, () => open && act("/api/move", { move }), { class: flags({ gold: box === state.offer?.box, hinted }), "aria-label": label, "aria-disabled": !open });
}

on("change", (state) => {
  fill(tiles, state.tiles.map(tileOf));
  fill(offers, state.offers.map((offer) => offerOf(offer, state)));
  offers.classList.toggle("reserved", state.tiles.length > 0);
  fill(tally, Object.entries(state.tally).map(([face, count]) => el("span", { role: "listitem" }, facePicture(face), el("b", {}, count))));
});
