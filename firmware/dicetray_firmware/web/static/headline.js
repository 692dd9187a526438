// Whose turn it is, what is at stake, and what is wrong.

import { toast } from "./dialog.js";
import { $, capital, el, figure, fill, flags, named } from "./dom.js";
import { say } from "./language.js";
import { on, tray } from "./link.js";

function stakeOf({ title, before, points, after }) {
  return el("div", { class: "stake" }, el("h2", {}, title), el("b", {}, before && el("small", {}, `${before} `), figure(points), after && el("small", {}, ` ${after}`)));
}

on("change", (state) => {
  const { facts, throws_left, who, doing, stake } = state.headline;
  fill(
    $("#headline"),
    el(
      "div",
      {},
      el("h2", { class: "facts" }, [...facts, throws_left].filter(Boolean).map((fact, place) => el("span", {}, place ? ` · ${fact}` : fact))),
      el("p", { class: flags({ who: true, over: state.over }) }, named(who), " ", el("span", {}, doing)),
    ),
    stake && stakeOf(stake),
  );
  const troubles = tray.online ? Object.values(state.troubles) : [say("The tray is out of reach. Trying again…")];
  fill($("#alerts"), troubles.map((text) => el("p", { class: "alert" }, capital(text))));
  document.body.classList.toggle("offline", !tray.online);
  document.title = `${who} ${doing} · dicetray`;
});

const TOLD = ["message", "join", "leave", "rename", "order", "change", "undo", "redo"];

on("event", ({ event, text, part, about }) => {
  if ((text && TOLD.includes(event)) || (event === "warning" && !part)) toast(text, about ?? event);
});
