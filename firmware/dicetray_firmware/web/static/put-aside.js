// Until a new game has its first move, the way back to the unfinished one that it put aside.

import { dropRepeatedToast } from "./dialog.js";
import { $, button, el, fill } from "./dom.js";
import { act, ask, on, tray } from "./link.js";

const strip = el("p", { id: "put-aside", class: "row spread", hidden: true });
let askedAt;
$("#alerts").after(strip);

on("change", async ({ can, kiosk, version }) => {
  if (can.undo || kiosk || !tray.paired) {
    [strip.hidden, askedAt] = [true, null];
    return;
  }
  if (version === askedAt) return;
  askedAt = version;
  const answer = await ask("/page/history/put-aside");
  if (version !== askedAt) return;
  strip.hidden = !answer?.text;
  fill(strip, el("span", { "data-news": answer?.text }, `${answer?.text}.`), button("Back to it", () => act("/page/last-game")));
  dropRepeatedToast();
});
