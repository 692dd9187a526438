// "That was wrong": the last few throws as a file, for the owner to attach to a report.

import { openDialog } from "./dialog.js";
import { el } from "./dom.js";
import { say } from "./language.js";
import { ask, mayPlay } from "./link.js";

const link = (label, name) => el("a", { href: `/page/reports/${name}`, download: true }, label);

export async function reportFault() {
  const reports = mayPlay() && (await ask("/page/reports"));
  if (!reports) return;
  const now = link(say("Save it again"), "now");
  openDialog(
    say("That was wrong"),
    reports.watching
      ? [
          el("p", {}, say("This device is saving a file of the last few throws, with the game’s record and small pictures of the table. Attach it to your report, and say what really happened. Nothing is sent anywhere.")),
          el("p", {}, now),
        ]
      : el("p", {}, say("No camera is watching, so there are no throws to save.")),
    reports.saved.length > 0 && [el("h3", {}, say("Saved at the buttons")), reports.saved.map((name) => el("p", {}, link(name, name)))],
  );
  if (reports.watching) now.click();
}
