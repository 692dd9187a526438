// Working offline, and taking up a new version between games. The service worker fetches one, and holds it back until asked.

import { toast } from "./dialog.js";
import { say } from "./language.js";
import { preferences } from "./preferences.js";

const IN_A_GAME = `playing:${new URL(".", location).pathname}`;

/** On the first visit, this says whether the app will work with no network. */
export async function keepForOffline() {
  const workers = navigator.serviceWorker;
  const failed = () => workers?.controller || toast(say("This browser could not keep the app, so it will need a network to start."));
  if (!workers) return failed();
  if (!workers.controller) workers.ready.then(() => toast(say("From now on, the app needs no network.")));
  try {
    const registration = await workers.register("service-worker.js");
    registration.installing?.addEventListener("statechange", ({ target }) => target.state === "redundant" && failed());
    await registration.update();
  } catch {
    failed();
  }
}

export const noteProgress = (isInAGame) => (preferences[IN_A_GAME] = isInAGame ? "yes" : "");

/** The page is loaded afresh if that gives a new version. */
export function updateBetweenGames() {
  if (!preferences[IN_A_GAME]) navigator.serviceWorker?.controller?.postMessage("update");
}

navigator.serviceWorker?.addEventListener("message", ({ data }) => data === "updated" && location.reload());
