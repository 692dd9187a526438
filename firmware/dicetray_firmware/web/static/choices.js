// What a game shows besides its dice: a row of tiles, a list to choose from, and a count of each face.

import { $, button, el, fill, flags } from "./dom.js";
import { facePicture } from "./faces.js";
import { act, on, tray } from "./link.js";

const tiles = el("div", { id: "tiles", role: "list", "aria-label": "Tiles" });
const offers = el("div", { id: "offers", role: "group", "aria-label": "Choices" });
const tally = el("div", { id: "tally", role: "list", "aria-label": "How many show each face" });
$("#hand").before(tiles, tally);
$("#controls").before(offers);

const tileOf = ({ label, open }) => el("span", { role: "listitem", class: flags({ shut: !open }), "aria-label": `${label}, ${open ? "open" : "shut"}` }, label);

function offerOf({ box, move, title, hinted }, state) {
  const open = tray.paired && state.can.choose;
  return button(title, () => open && act("/api/move", { move }), { class: flags({ gold: box === state.offer?.box, hinted }), "aria-label": move, "aria-disabled": !open });
}

on("change", (state) => {
  fill(tiles, state.tiles.map(tileOf));
  fill(offers, state.offers.map((offer) => offerOf(offer, state)));
  offers.classList.toggle("reserved", state.tiles.length > 0);
  fill(tally, Object.entries(state.tally).map(([face, count]) => el("span", { role: "listitem" }, facePicture(face), el("b", {}, count))));
});
