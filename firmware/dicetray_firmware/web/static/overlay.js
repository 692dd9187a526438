// The transparent view for streaming. It follows the public stream, so it needs no pairing and gets no pictures.

import { $, capital, el, figure, fill, named } from "./dom.js";
import { listen } from "./host.js";
import { loadLanguage, say, translated } from "./language.js";

const RETRY_MS = 2000;

// The catalogue comes first, since the faces' words are translated as they load.
await loadLanguage();
const { faceRow } = await import("./faces.js");

function connect() {
  // LED frames are not drawn here, but while they come the tray sends no ping, so they must count as signs of life.
  const hangUp = listen({ state: (json) => draw(JSON.parse(json, translated)), leds: () => {} }, lost, { pictures: false });

  /** The overlay is hidden until the tray is back, so that old scores do not stay on the air. */
  function lost() {
    hangUp();
    $("#overlay").hidden = true;
    setTimeout(connect, RETRY_MS);
  }
}

function draw(state) {
  const { facts, who, doing } = state.headline;
  fill($("#game"), [...facts, state.over && `${who} ${doing}`].filter(Boolean).join(" · "));
  const isUp = (seat) => (state.over ? state.winners.includes(seat.name) : seat.members.includes(state.to_play));
  fill($("#scores"), state.seats.map((seat) => el("li", { "aria-current": isUp(seat) || null }, named(seat.name), el("b", {}, figure(seat.score)))));
  fill($("#throw"), lastThrow(state));
  $("#overlay").hidden = false;
}

function lastThrow({ turn, offer, selected_points, dice }) {
  const thrown = turn?.throws.at(-1);
  if (!thrown) return [];
  const name = turn.result?.name ?? offer?.title ?? thrown.name ?? "";
  const points = turn.result?.points ?? selected_points;
  return [faceRow(thrown.faces, undefined, dice), el("p", {}, el("small", {}, named(turn.player)), capital(name)), el("b", {}, figure(points))];
}

document.title = say("dicetray overlay");
connect();
