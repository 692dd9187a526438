// A Pi's clock stands still while it is off, so an installed tray with no internet takes its owner's date.

import { askQuietly, on, tray } from "./link.js";

let isOffered = false;

on("change", ({ wants_date }) => {
  const mayOffer = tray.online && tray.paired && wants_date;
  if (mayOffer && !isOffered) askQuietly("/page/date", { now: Date.now() / 1000, zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  isOffered = mayOffer;
});
