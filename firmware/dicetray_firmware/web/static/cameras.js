// Choosing the camera, and the strip under the picture: the QR code, aiming and photos.

import { closeDialog, openDialog } from "./dialog.js";
import { $, button, el, fill, svg } from "./dom.js";
import { say } from "./language.js";
import { ask, mayPlay, on, tray } from "./link.js";
import { invited } from "./pairing.js";
import { photoButton } from "./photo.js";
import { aim, carryOn, isAiming, resume, stop, wasReloadedWhileSending, wasTheCamera } from "./sending.js";
import { saveSettings } from "./tray-parts.js";

const POLL_MS = 2000;

const invitationCard = el("div", { id: "invitation", hidden: true });
const bar = el("div", { id: "camera-bar" });
$("#tray").after(invitationCard);
$("#table").append(bar);

let invitation = { phone: false };
let situation;
let polling;
let arriving = true;

export async function chooseCamera() {
  const cameras = mayPlay() && (await ask("/page/cameras"));
  if (!cameras) return;
  const choose = async (source) => {
    if (!(await ask("/page/cameras", { source }))) return;
    closeDialog();
    setTimeout(refresh, POLL_MS / 4);
  };
  const option = ([source, label]) => button(label, () => choose(source), { "aria-pressed": source === cameras.source });
  openDialog(say("Camera"), el("div", { class: "menu cameras" }, cameras.offered.map(option)), streamForm());
}

function streamForm() {
  const placeholder = "http://192.168.1.20:8080/video";
  const address = el("input", { placeholder, required: true, inputmode: "url", autocapitalize: "off", autocomplete: "off", "aria-label": say("A stream’s address"), "data-setting": "camera.source" });
  const onsubmit = async () => {
    const typed = address.value.trim();
    if (await saveSettings({ "camera.source": typed.includes("://") ? typed : `http://${typed}` })) closeDialog();
  };
  const about = el("p", { class: "soft" }, say("Or the MJPEG stream of a network camera or a webcam app:"));
  return el("form", { class: "group", onsubmit }, about, el("div", { class: "row" }, address, el("button", {}, say("Use it"))));
}

/** The QR code changes with time and use, so it is fetched again and again while a phone is missing. */
async function refresh() {
  clearTimeout(polling);
  if (!tray.paired || !tray.online) return;
  invitation = await fetch("/page/invitation").then((response) => response.json(), () => invitation);
  clearTimeout(polling);
  if (invitation.phone && !tray.sending) polling = setTimeout(refresh, tray.state.troubles.camera ? POLL_MS : 5 * POLL_MS);
  if (arriving && invitation.phone) {
    if (wasReloadedWhileSending()) resume();
    else if (invited) aim();
  }
  arriving = false;
  draw(tray.state);
}

function draw(state) {
  const unfilmed = tray.paired && invitation.phone && state.troubles.camera && !tray.sending && !isAiming();
  const resuming = unfilmed && wasTheCamera();
  const inviting = resuming || (unfilmed && invitation.vacant);
  invitationCard.hidden = !inviting;
  document.body.classList.toggle("inviting", Boolean(inviting));
  invitationCard.classList.toggle("resuming", Boolean(resuming));
  document.body.classList.toggle("sending", tray.sending);
  fill(invitationCard, inviting && (resuming ? carryOn() : invite(invitation)));
  const noCamera = state.camera === "none" || state.troubles.camera;
  fill(
    bar,
    tray.paired && [
      tray.sending && [button(say("Aim"), aim), button(say("Stop the camera"), () => stop())],
      noCamera && !tray.sending && !state.over && photoButton(state),
      noCamera && !state.kiosk && !tray.sending && button(say("Change the camera"), chooseCamera),
    ],
  );
}

function invite({ link, squares }) {
  if (!link) return el("p", {}, say("This tray cannot take a phone: see its terminal."));
  const dark = squares.flatMap((row, y) => row.map((light, x) => (light ? "" : `M${x},${y}h1v1h-1z`))).join("");
  const here = isSecureContext ? aim : () => location.assign(link);
  return [
    svg("svg", { class: "qr", viewBox: `-2 -2 ${squares.length + 4} ${squares.length + 4}`, role: "img", "aria-label": say("QR code for {link}", { link }) }, svg("path", { d: dark })),
    el(
      "div",
      { class: "stack" },
      el("h3", {}, say("Nothing is filming. Scan this with a phone on the same network")),
      el("p", {}, el("b", {}, say("The browser warns you once. Tap 1, then 2.")), " ", say("It does not know the tray, which signs its own certificate.")),
      el("img", { src: "/static/warning.svg", alt: say("The browser warns that the connection is not private, because the tray signs its own certificate. In Chrome, tap Advanced and then Proceed. In Safari, tap Show Details and then Visit this website.") }),
    ),
    button(say("Use this device’s camera"), here),
  ];
}

on("change", (state) => {
  const now = [tray.paired, tray.online, tray.sending, state.camera, state.troubles.camera].join();
  if (now !== situation) refresh();
  situation = now;
  draw(state);
});
