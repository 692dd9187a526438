// The paired devices, and unpairing them.

import { closeDialog } from "./dialog.js";
import { button, el } from "./dom.js";
import { language, say } from "./language.js";
import { ask } from "./link.js";
import { openSection } from "./tray-parts.js";

const when = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

export async function showDevices(_, back) {
  const devices = await ask("/page/devices");
  if (!devices) return;
  const others = devices.filter((device) => !device.this);
  const list = el("ul", { class: "items" }, devices.reverse().map(row));
  const everyone = button(say("Unpair all the others"), () => unpair(others), { hidden: others.length < 2 });

  function row(device) {
    const paired = device.paired_at && say("Paired {date}", { date: when.format(1000 * device.paired_at) });
    const about = [device.this && say("This device"), paired].filter(Boolean).join(" · ");
    return el("li", { "data-id": device.id }, el("span", {}, device.name, el("small", {}, about)), button(say("Unpair"), () => unpair([device])));
  }

  /** Unpair devices but keep their rows, or a second tap would land on the next device's button. */
  async function unpair(leaving) {
    if (!(await ask("/page/devices/remove", { ids: leaving.map(({ id }) => id) }))) return;
    if (leaving.some((device) => device.this)) return closeDialog();
    for (const { id } of leaving) list.querySelector(`[data-id="${CSS.escape(id)}"]`).lastChild.replaceWith(el("span", { class: "soft done" }, say("Unpaired")));
  }

  const about = devices.length ? say("These may play, see the camera and change the tray.") : say("No device is paired.");
  openSection(back, say("Paired devices"), el("p", { class: "soft" }, about, " ", say("A browser on the tray’s own machine needs no pairing.")), list, everyone);
}
