// The network: the overlay's address, webhooks, the sites that may read the game, and the tray's other names.

import { button, capital, el, fill } from "./dom.js";
import { say } from "./language.js";
import { ask, askQuietly } from "./link.js";
import { openSection, whileOpen } from "./tray-parts.js";

const POLL_MS = 2000;
const LISTS = [
  ["web.webhooks", say("Webhooks"), say("Each event is posted to these, as JSON."), "http://homeassistant.local:8123/api/webhook/…"],
  ["web.allowed_origins", say("Sites that may read"), say("Their pages can follow the game, but never press."), "http://dashboard.local:3000"],
  ["web.allowed_hosts", say("Other names of this tray"), say("For a name that the tray refuses to answer to."), "dice.example.org"],
];

const delivery = (fault) => (fault === null ? say("Nothing has been sent yet") : fault ? capital(fault) : say("Its server answered the last event, as some do even at a wrong address"));

export function showPrograms({ values }, back) {
  const lists = new Map(LISTS.map(([name]) => [name, el("ul", { class: "items" })]));

  async function change(name, how) {
    const saved = await ask("/page/settings/list", { name, ...how });
    if (saved) draw(saved.values);
    return saved;
  }

  function draw(latest) {
    for (const [name, list] of lists) {
      const row = ({ id, shown, fault }) =>
        el("li", {}, el("span", {}, shown, fault !== undefined && el("small", { class: fault && "failing" }, delivery(fault))), button(say("Remove"), () => change(name, { remove: id }), { "data-once": true }));
      fill(list, latest[name].map(row));
    }
  }

  function section([name, title, about, placeholder]) {
    const input = el("input", { placeholder, required: true, inputmode: "url", autocapitalize: "off", autocomplete: "off", spellcheck: "false", "aria-label": title, "data-setting": name });
    const onsubmit = async () => {
      if (await change(name, { add: input.value })) input.value = "";
    };
    return el("section", { class: "group" }, el("h3", {}, title), el("p", { class: "soft" }, about), lists.get(name), el("form", { class: "row", onsubmit }, input, el("button", {}, say("Add"))));
  }

  const overlay = el("a", { href: "/overlay", target: "_blank" }, `${location.origin}/overlay`);
  const dialog = openSection(
    back,
    say("Network"),
    el("section", { class: "group" }, el("h3", {}, say("Overlay")), el("p", { class: "soft" }, say("The scores on a transparent ground, for a browser source in OBS.")), overlay),
    LISTS.map(section),
  );
  draw(values);
  whileOpen(dialog, POLL_MS, async () => {
    const settings = await askQuietly("/page/settings");
    if (settings.values) draw(settings.values);
  });
}
