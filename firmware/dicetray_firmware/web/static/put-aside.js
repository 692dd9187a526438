// Until a new game has its first move, the way back to the unfinished one that it put aside.

import { dropRepeatedToast } from "./dialog.js";
import { $, button, capital, el, fill } from "./dom.js";
import { say } from "./language.js";
import { act, on, tray } from "./link.js";

const strip = el("p", { id: "put-aside", class: "row spread", hidden: true });
$("#alerts").after(strip);

on("change", ({ put_aside }) => {
  strip.hidden = !(put_aside && tray.paired);
  fill(strip, el("span", { "data-news": "put_aside" }, say("{text}.", { text: capital(put_aside ?? "") })), button(say("Back to it"), () => act("/page/last-game")));
  dropRepeatedToast();
});
