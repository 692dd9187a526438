// Working offline, and taking up a new version between games. The service worker fetches one, and holds it back until asked.

import { preferences } from "./preferences.js";

const IN_A_GAME = `playing:${new URL(".", location).pathname}`;

export const keepForOffline = () => navigator.serviceWorker?.register("service-worker.js").then((registration) => registration.update()).catch(() => {});

export const noteProgress = (isInAGame) => (preferences[IN_A_GAME] = isInAGame ? "yes" : "");

/** The page is loaded afresh if that gives a new version. */
export function updateBetweenGames() {
  if (!preferences[IN_A_GAME]) navigator.serviceWorker?.controller?.postMessage("update");
}

navigator.serviceWorker?.addEventListener("message", ({ data }) => data === "updated" && location.reload());
