// Keeping the games: asking the browser not to clear them, and where it still may, leading to an install or a backup.

import { $, button, el, fill } from "./dom.js";
import { download } from "./downloads.js";
import { say } from "./language.js";
import { on } from "./link.js";
import { preferences } from "./preferences.js";
import { noteProgress } from "./updates.js";

const QUIET_MS = 7 * 24 * 3600_000;

const card = el("section", { id: "keeping", class: "card", hidden: true });

/** A laptop's page fills the window, as in base.css, so there the card lies below it. */
const laptop = matchMedia("(min-width: 56rem) and (min-height: 32rem) and (min-aspect-ratio: 4/3)");
laptop.onchange = () => $(laptop.matches ? "main" : "#standings-card").after(card);
laptop.onchange();

const isInstalled = () => matchMedia("(display-mode: standalone)").matches;
/** Safari clears a site after a week without a visit even if it has granted persistence, so there only installing counts as safe. */
const isSafari = "standalone" in navigator;

let isPersistent = null;
let hasAsked = false;
let installer = null;

async function askToPersist() {
  hasAsked = true;
  isPersistent = (await navigator.storage?.persist?.().catch(() => false)) ?? false;
  draw();
}

function draw() {
  const isSafe = isSafari ? isInstalled() : isPersistent;
  card.hidden = !hasAsked || isSafe || Date.now() - (preferences.warned ?? 0) < QUIET_MS;
  const later = () => {
    preferences.warned = Date.now();
    draw();
  };
  const byHand = isSafari
    ? say("To install it, tap Share and then Add to Home Screen. It starts empty there, so save a backup here first, and restore it there under More, History, Files.")
    : say("To install it, open the browser’s menu, and choose Install or Add to Home screen.");
  fill(
    card,
    el("h2", {}, say("Keep your games")),
    el("p", {}, say("This browser may clear the saved games, unless you install the app or save a backup."), " ", !installer && !isInstalled() && byHand),
    el(
      "div",
      { class: "row wrap" },
      installer && button(say("Install the app"), () => installer.prompt(), { class: "primary" }),
      button(say("Save a backup"), () => download("/api/history/backup")),
      button(say("Later"), later, { class: "plain" }),
    ),
  );
}

addEventListener("beforeinstallprompt", (event) => {
  installer = event;
  draw();
});

addEventListener("appinstalled", () => {
  installer = null;
  askToPersist();
});

on("change", (state) => {
  const hasBegun = state.can.undo || state.sheet.length > 0;
  noteProgress(hasBegun && !state.over);
  // Some browsers ask the user, so this waits until there is something to lose.
  if (hasBegun && !hasAsked) askToPersist();
  draw();
});
