// Computer players wait while a person is busy with the game in a dialog. Otherwise it would move on behind them.

import { askQuietly, on, tray } from "./link.js";

const RENEW_MS = 10_000;
const LONGEST_MS = 300_000;

let holder;
let until = 0;

const pause = (on) => askQuietly("/page/pause", { on });

/** The pause must be renewed: the tray ends it on any move, and after a while in case this device has gone. */
function renew() {
  if (holder?.open && tray.state.computer_plays && Date.now() < until) pause(true);
}

export function holdComputers(dialog) {
  [holder, until] = [dialog, Date.now() + LONGEST_MS];
  dialog.addEventListener("close", () => holder === dialog && tray.state.computer_plays && pause(false));
  renew();
}

on("change", renew);
setInterval(renew, RENEW_MS);
