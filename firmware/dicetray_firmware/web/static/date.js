// A Pi's clock stands still while it is off, so an installed tray with no internet takes its owner's date.

import { isApp } from "./host.js";
import { askQuietly, on, tray } from "./link.js";

let isOffered = false;

on("change", ({ kiosk }) => {
  const mayOffer = tray.online && tray.paired && !kiosk && !isApp;
  if (mayOffer && !isOffered) askQuietly("/page/date", { now: Date.now() / 1000, zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  isOffered = mayOffer;
});
