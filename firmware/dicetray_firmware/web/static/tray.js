// The tray: its own settings, and the way to everything else that its owner sets up.

import { setUpCamera } from "./calibration.js";
import { showDevices } from "./devices.js";
import { openDialog } from "./dialog.js";
import { callDoctor } from "./doctor.js";
import { el, menuItem } from "./dom.js";
import { lockKiosk, unlockKiosk } from "./kiosk.js";
import { offered, ownName, say } from "./language.js";
import { ask, mayPlay, tray } from "./link.js";
import { showPower } from "./power.js";
import { showPrograms } from "./programs.js";
import { fieldsFor, inMinutes } from "./tray-parts.js";
import { showWifi } from "./wifi.js";
import { matchLeds, showPins } from "./wiring.js";

export function showTray() {
  if (!mayPlay()) return;
  if (tray.state.kiosk) unlockKiosk(showSettings);
  else showSettings();
}

async function showSettings() {
  const settings = await ask("/page/settings");
  if (!settings) return;
  const { toggle, choice, slider } = fieldsFor(settings.values);
  const item = (label, about, open) => menuItem(label, about, () => open(settings, showTray));
  openDialog(
    say("The tray"),
    settings.faults.map((fault) => el("p", { class: "alert" }, fault)),
    el(
      "div",
      {},
      toggle("sound", say("Sound"), say("The tray’s buzzer")),
      slider("brightness", say("Brightness"), say("Of the LEDs"), { min: 0, max: 15 }),
      choice("sleep_minutes", say("Sleep after"), say("The lamps and LEDs go out"), [5, 10, 15, 30, 60, 120, 240, 0], (minutes) => (minutes ? inMinutes(minutes) : say("Never"))),
      choice("language", say("Language of the LEDs"), "", offered, ownName),
      !settings.pi && el("p", { class: "soft note" }, say("This machine is no Pi, so it has no buzzer, lamps or LEDs of its own.")),
    ),
    el(
      "div",
      { class: "menu two-columns" },
      settings.installed && item(say("Wi-Fi"), say("Join a network, or use the tray’s own"), showWifi),
      item(say("Calibrate"), say("The outline, rotation, mains frequency, exposure and focus"), setUpCamera),
      item(say("Doctor"), say("Try every part, and name each fix"), callDoctor),
      item(say("Paired devices"), say("Who may play, and unpairing"), showDevices),
      item(say("Network"), say("The overlay, webhooks and the tray’s names"), showPrograms),
      item(say("LED boards"), say("Their orientation, with a test pattern"), matchLeds),
      item(say("Pins"), say("Where the buttons, buzzer and light are wired"), showPins),
      item(say("Kiosk"), say("Lock the tray for the public"), lockKiosk),
      settings.installed && item(say("Power and upgrades"), say("Restart or shut down"), showPower),
    ),
  );
}
