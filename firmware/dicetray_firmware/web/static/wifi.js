// The Wi-Fi of an installed tray: the network that it is on, joining another, and its own hotspot.

import { openDialog } from "./dialog.js";
import { button, capital, el, fill, menuItem } from "./dom.js";
import { say } from "./language.js";
import { ask, askQuietly } from "./link.js";
import { openSection, whileOpen } from "./tray-parts.js";

const POLL_MS = 1500;
const BARS = ["▂", "▂▄", "▂▄▆", "▂▄▆█"];

function whereItIs({ link, busy, hotspot }) {
  if (busy) return say("Looking for networks…");
  if (link?.hotspot) return say("The tray is on its own network, {name}.", { name: hotspot.name });
  if (link?.network) return say("The tray is on {name}.", { name: link.network });
  if (link?.cable) return say("The tray is on a cable.");
  return link?.radio ? say("The tray is on no network.") : capital(say("this tray has no Wi-Fi, or it is switched off"));
}

export async function showWifi(settings, back) {
  let system = await ask("/page/system");
  if (!system) return;
  const again = () => showWifi(settings, back);
  const [verdict, failure, networks, own] = [el("p", { class: "verdict", role: "status" }), el("p", { class: "alert" }), el("div", { class: "menu two-columns networks" }), el("div", { class: "group" })];
  const change = (step) => ask("/page/wifi", { step });

  function row({ name, strength, locked }) {
    const isKnown = system.known.includes(name);
    const state = name === system.link.network ? say("Connected") : isKnown ? say("Saved") : !locked && say("No password");
    const about = [strength && BARS[Math.min(Math.floor(strength / 25), 3)], state].filter(Boolean).join(" ");
    return menuItem(name, about, () => showNetwork(system, { name, locked, isKnown }, again));
  }

  function draw() {
    const { link, known, in_range, hotspot } = system;
    const unseen = known.filter((name) => !in_range.some((each) => each.name === name));
    fill(verdict, whereItIs(system));
    fill(failure, system.failure && capital(system.failure));
    failure.hidden = !system.failure;
    fill(networks, link?.radio && [...in_range, ...unseen.map((name) => ({ name }))].map(row));
    if (link?.radio && !system.busy && !in_range.length) networks.append(el("p", { class: "soft" }, say("No network was found.")));
    fill(
      own,
      link?.radio && [
        el("div", { class: "row wrap" }, button(say("Search again"), () => change("search")), button(say("Another network"), () => showNetwork(system, {}, again))),
        link.hotspot && el("p", { class: "soft" }, say("Searching closes the tray’s own network for some seconds.")),
        el("h3", {}, say("The tray’s own network")),
        el("p", { class: "soft" }, say("It opens whenever no saved network is in range. Everything works on it, with no internet.")),
        el("p", {}, say("{name}, with the password {password}", hotspot)),
        !link.hotspot && el("div", { class: "row" }, button(say("Use it now"), async () => (await change("hotspot")) && followTheTray(system, again))),
      ],
    );
  }

  const dialog = openSection(back, say("Wi-Fi"), verdict, failure, networks, own);
  draw();
  if (system.link?.radio && !system.link.hotspot) askQuietly("/page/wifi", { step: "search" });
  whileOpen(dialog, POLL_MS, async () => {
    const latest = await askQuietly("/page/system");
    if (!latest.error) draw((system = latest));
  });
}

/** Join or forget a network. With no name, it is one that the owner types. */
function showNetwork(system, { name = "", locked, isKnown }, back) {
  const typed = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
  const network = el("input", { ...typed, value: name, required: true });
  const password = el("input", { ...typed, required: locked && !isKnown, placeholder: isKnown && say("Saved") });
  const isConnected = isKnown && name === system.link.network;
  const field = (label, input) => el("label", { class: "group" }, label, input);
  const onsubmit = async () => {
    if (await ask("/page/wifi", { step: "join", name: network.value, password: password.value })) followTheTray(system, back, network.value);
  };
  const next = system.in_range.find((each) => each.name !== name && system.known.includes(each.name));
  const forget = async () => (await ask("/page/wifi", { step: "forget", name })) && (isConnected ? followTheTray(system, back, next?.name) : back());
  const fields = [!name && field(say("Name"), network), locked !== false && field(say("Password"), password)];
  openSection(
    back,
    name || say("Another network"),
    !isConnected && el("form", { class: "stack", onsubmit }, fields, el("button", { class: "primary" }, say("Join"))),
    isKnown && [button(say("Forget"), forget), el("p", { class: "soft" }, say("The tray leaves this network and forgets its password. If it knows no other, it opens its own."))],
  );
  if (!isKnown) (name ? password : network).focus();
}

/**
 * The tray is about to leave this device's network, so all that its owner needs to know is said now. With no name, it goes to its own.
 * If this device can reach it again afterwards, the list of networks says how it went.
 */
function followTheTray({ url, hotspot }, back, name) {
  const address = name ? url : hotspot.url;
  const dialog = openDialog(
    say("Wi-Fi"),
    el("p", {}, say("The tray is moving to {name}. Join that network on this device too, open this address or the one on the LEDs, and pair again:", { name: name ?? hotspot.name })),
    el("p", {}, el("a", { href: address }, address)),
    name
      ? el("p", { class: "soft" }, say("If it cannot join, it comes back to this network in about a minute, and says why here."))
      : el("p", {}, say("{name}, with the password {password}", hotspot)),
  );
  whileOpen(dialog, POLL_MS, async () => {
    const { error, busy } = await askQuietly("/page/system");
    if (!error && !busy && dialog.open) await back();
  });
}
