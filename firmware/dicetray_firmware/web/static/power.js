// Restarting and shutting down an installed tray, and how its last upgrade went.

import { closeDialog, toast } from "./dialog.js";
import { el, fill, menuItem } from "./dom.js";
import { say } from "./language.js";
import { ask, askQuietly } from "./link.js";
import { openSection, whileOpen } from "./tray-parts.js";

const POLL_MS = 3000;
const UPGRADES = {
  installing: (file) => say("{file} is being installed. The tray restarts when it is ready, and the game goes on.", { file }),
  installed: (file) => say("{file} is installed.", { file }),
  failed: (file) => say("{file} did not work, so the version before it is back. The doctor’s file for a fault report says why.", { file }),
};

export function showPower(_, back) {
  const outcome = el("p", { role: "status", hidden: true });
  const choice = (step, label, about, news, question) =>
    menuItem(label, about, async () => {
      if (question && !confirm(question)) return;
      if (!(await ask("/page/power", { step }))) return;
      closeDialog();
      toast(news);
    });
  const dialog = openSection(
    back,
    say("Power and upgrades"),
    el(
      "div",
      { class: "menu two-columns" },
      choice("restart", say("Restart the tray"), say("The game goes on where it was"), say("The tray is restarting.")),
      choice(
        "shutdown",
        say("Shut down"),
        say("Its shutdown button, or plugging it in again, starts it"),
        say("The tray is shutting down. Unplug it ten seconds after the LEDs go out."),
        say("Shut the tray down?"),
      ),
    ),
    el(
      "section",
      { class: "group" },
      el("h3", {}, say("Upgrades")),
      outcome,
      el("p", { class: "soft" }, say("Shut down, put the tray’s card in a computer, and copy a release onto it. The tray installs it at the next start, and keeps its games.")),
    ),
  );
  whileOpen(dialog, POLL_MS, async () => {
    const { upgrade } = await askQuietly("/page/system");
    if (!upgrade) return;
    outcome.hidden = false;
    outcome.classList.toggle("alert", upgrade.outcome === "failed");
    fill(outcome, UPGRADES[upgrade.outcome]?.(upgrade.file));
  });
}
