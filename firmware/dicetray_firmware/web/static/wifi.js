// The Wi-Fi of an installed tray: the network that it is on, joining another, and its own hotspot.

import { openDialog } from "./dialog.js";
import { button, capital, el, fill, labelled, named } from "./dom.js";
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
  const [verdict, failure, networks, own] = [el("p", { class: "verdict", role: "status" }), el("p", { class: "alert" }), el("ul", { class: "items" }), el("div", { class: "group" })];
  const change = (step, name) => ask("/page/wifi", { step, name });

  function row({ name, strength, locked }) {
    const isKnown = system.known.includes(name);
    const state = name === system.link.network ? say("Connected") : isKnown ? say("Saved") : !locked && say("No password");
    const about = [strength && BARS[Math.min(Math.floor(strength / 25), 3)], state].filter(Boolean).join(" ");
    const join = name !== system.link.network && button(say("Join"), () => joinNetwork(system, { name, locked }, again));
    const forget = isKnown && button(say("Forget"), () => confirmForgetting(name, again));
    return el("li", {}, el("span", {}, named(name), el("small", {}, about)), el("span", { class: "row" }, forget, join));
  }

  function draw() {
    const { link, known, in_range, hotspot } = system;
    const unseen = known.filter((name) => !in_range.some((each) => each.name === name));
    fill(verdict, whereItIs(system));
    fill(failure, system.failure && capital(system.failure));
    failure.hidden = !system.failure;
    fill(networks, link?.radio && [...in_range, ...unseen.map((name) => ({ name }))].map(row));
    fill(
      own,
      link?.radio && [
        el("div", { class: "row wrap" }, button(say("Search again"), () => change("search")), button(say("Another network"), () => joinNetwork(system, {}, again))),
        link.hotspot && el("p", { class: "soft" }, say("Searching closes the tray’s own network for some seconds.")),
        el("h3", {}, say("The tray’s own network")),
        el("p", { class: "soft" }, say("It opens whenever no saved network is in range. Everything works on it, with no internet.")),
        el("p", {}, say("{name}, with the password {password}", hotspot)),
        !link.hotspot && el("div", { class: "row" }, button(say("Use it now"), async () => (await change("hotspot")) && followTheTray(hotspot.name, system))),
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

function joinNetwork(system, { name = "", locked }, back) {
  const typed = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
  const [network, password] = [el("input", { ...typed, value: name, required: true }), el("input", { ...typed, required: locked })];
  const onsubmit = async () => {
    if (await ask("/page/wifi", { step: "join", name: network.value, password: password.value })) followTheTray(network.value, system, true);
  };
  const fields = [!name && labelled(say("Name"), "", network), locked !== false && labelled(say("Password"), "", password)];
  openSection(back, name || say("Another network"), el("form", { class: "stack", onsubmit }, el("div", {}, fields), el("button", { class: "primary" }, say("Join"))));
  (name ? password : network).focus();
}

function confirmForgetting(name, back) {
  const forget = async () => (await ask("/page/wifi", { step: "forget", name })) && back();
  const warning = say("The tray leaves this network and forgets its password. If it knows no other, it opens its own.");
  openSection(back, name, el("p", {}, warning), button(say("Forget"), forget, { class: "primary" }));
}

/** The tray is about to leave this device's network, so all that its owner needs to know is said now. */
function followTheTray(name, { url, hotspot }, mayFail = false) {
  const failure = el("p", { class: "alert", hidden: true });
  const dialog = openDialog(
    say("Wi-Fi"),
    failure,
    el("p", {}, say("The tray is moving to {name}. Join that network on this device too, and open this address, or the one on the LEDs:", { name })),
    el("p", {}, el("a", { href: url }, url)),
    mayFail
      ? el("p", { class: "soft" }, say("If it cannot join, it comes back to this network in about a minute, and says why here."))
      : el("p", {}, say("{name}, with the password {password}", hotspot)),
  );
  whileOpen(dialog, POLL_MS, async () => {
    const latest = await askQuietly("/page/system");
    if (latest.error) return;
    failure.hidden = latest.busy || !latest.failure;
    fill(failure, latest.failure && capital(latest.failure));
  });
}
