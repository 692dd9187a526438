// The paired devices, and unpairing them.

import { closeDialog } from "./dialog.js";
import { button, el } from "./dom.js";
import { ask } from "./link.js";
import { openSection } from "./tray-parts.js";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export async function showDevices(_, back) {
  const devices = await ask("/page/devices");
  if (!devices) return;
  const others = devices.filter((device) => !device.this);
  const list = el("ul", { class: "items" }, devices.reverse().map(row));
  const everyone = button("Unpair all the others", () => unpair(others), { hidden: others.length < 2 });

  function row(device) {
    const about = [device.this && "This device", device.paired_at && `Paired ${when.format(1000 * device.paired_at)}`].filter(Boolean).join(" · ");
    return el("li", { "data-id": device.id }, el("span", {}, device.name, el("small", {}, about)), button("Unpair", () => unpair([device])));
  }

  /** Their rows stay where they are, or a second tap would unpair the next device. */
  async function unpair(leaving) {
    if (!(await ask("/page/devices/remove", { ids: leaving.map(({ id }) => id) }))) return;
    if (leaving.some((device) => device.this)) return closeDialog();
    for (const { id } of leaving) list.querySelector(`[data-id="${CSS.escape(id)}"]`).lastChild.replaceWith(el("span", { class: "soft done" }, "Unpaired"));
  }

  const about = devices.length ? "These may play, see the camera and change the tray." : "No device is paired.";
  openSection(back, "Paired devices", el("p", { class: "soft" }, `${about} A browser on the tray’s own machine needs no pairing.`), list, everyone);
}
