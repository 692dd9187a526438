// Starts the app: its first screen, and then the page. This replaces the tray's file of this name.

import { $, button, el, fill } from "./dom.js";
import { tell, worker } from "./host.js";
import { loadLanguage, say } from "./language.js";
import { keepForOffline, updateBetweenGames } from "./updates.js";

const screen = $("#first-screen");
const translated = loadLanguage().catch(() => {});
let hasStopped = false;

worker.addEventListener("progress", ({ detail }) => {
  // Once all is fetched, the bar only shows that something is going on.
  const bar = screen.querySelector("progress");
  if (detail < 1) bar?.setAttribute("value", detail);
  else bar?.removeAttribute("value");
});

worker.addEventListener("stopped", async ({ detail: { cause, backup } }) => {
  hasStopped = true;
  await translated;
  $("dialog[open]")?.close();
  document.body.classList.add("stopped");
  dispatchEvent(new Event("stopped"));
  const why = cause ? say("The app has stopped: {cause}", { cause }) : say("The game has moved to another tab or window.");
  const advice = cause && !backup && say("Your saved games are safe. The first visit needs a network, and a browser from 2023 or later.");
  const link = backup && el("a", { href: URL.createObjectURL(new Blob([backup])), download: "dicetray-backup.sqlite" }, say("Save a backup"));
  fill(
    screen,
    el("p", { class: "lead", role: "alert" }, why),
    advice && el("p", {}, advice),
    backup && [el("p", { class: "alert" }, say("The latest moves could not be saved here. A backup has them.")), link],
    button(cause ? say("Start again") : say("Play here"), () => location.reload(), { class: "primary" }),
  );
  screen.hidden = false;
});

async function start() {
  updateBetweenGames();
  await translated;
  if (hasStopped) return;
  screen.prepend(
    el("p", { class: "lead" }, say("Throw real dice, and this phone keeps the score.")),
    el("p", {}, say("Pictures never leave it. After this visit it needs no network.")),
  );
  const [{ connect, on }] = await Promise.all([import("./link.js"), import("./page.js"), import("./downloads.js"), import("./keeping.js")]);
  on("change", () => {
    if (document.body.classList.contains("ready")) return;
    document.body.classList.add("ready");
    screen.hidden = true;
    keepForOffline();
  });
  connect(); // The first state may have come before that listener.
}

start().catch(({ message }) => tell("stopped", { cause: message }));
