// Being the camera: aiming, then sending, through locked screens, turns, reloads and closed tabs.

import { openAiming } from "./aim.js";
import { keepAwake } from "./awake.js";
import { paint } from "./camera.js";
import { closeDialog, complain, toast } from "./dialog.js";
import { $, button, el } from "./dom.js";
import { eachFrame, FrameSender, post } from "./frames.js";
import { say } from "./language.js";
import { connect, setSending } from "./link.js";
import { preferences, thisTab } from "./preferences.js";
import { steady, unlock } from "./steady.js";
import * as viewfinder from "./viewfinder.js";

const REOPEN_MS = 2000;
const PREVIEW_SCALE = 2 / 3;

let showAim = null;
let sender = null;
let tickedAt = 0;

/** This device's set-up as a camera, which is saved in the browser. `started` says that it was the camera, and nobody has stopped it. */
const setup = { sender: `${Math.random()}`, area: null, lens: null, landscape: null, started: false, ...remembered() };

function remembered() {
  try {
    return JSON.parse(preferences.camera);
  } catch {
    return {};
  }
}

function remember(fields) {
  preferences.camera = JSON.stringify(Object.assign(setup, fields));
}

export const wasTheCamera = () => setup.started;
export const wasReloadedWhileSending = () => setup.started && Boolean(thisTab.sending);
export const isAiming = () => showAim !== null;

/** Open the camera and the dialog. Nothing counts until Start. */
export function aim() {
  if (!viewfinder.isOffered()) return toast(say("this browser cannot lend its camera: update it, or play by photo"));
  pauseSending();
  viewfinder.reset();
  unlock(viewfinder.track());
  showAim = openAiming(setup, { tapped: stayAwake, start: send, stop, nextLens });
  if (!viewfinder.isLive()) openCamera();
}

/** Start sending again without aiming, with the same lens and area. */
export function resume() {
  openCamera();
  stayAwake();
  send();
}

/** The offer to a device that was the camera until its page was closed. Filming does not resume unasked, since the phone may have been moved. */
export const carryOn = () => [
  el("p", { class: "alert" }, say("Nothing is filming, so throws do not count.")),
  button(say("Carry on filming"), resume, { class: "primary" }),
  button(say("Aim again"), aim),
];

export function stop(reason) {
  const wasAiming = isAiming();
  leaveTheCamera();
  if (wasAiming) closeDialog();
  remember({ started: false });
  setSending(false);
  post("/api/frame", { sender: setup.sender, stop: true });
  if (reason) toast(reason);
}

function leaveTheCamera() {
  pauseSending();
  viewfinder.close();
}

function send() {
  showAim = null;
  sender = new FrameSender(() => ({ sender: setup.sender, area: setup.area }), stop);
  remember({ started: true, startedAt: Date.now() });
  thisTab.sending = "yes";
  setSending(true);
  connect();
}

function pauseSending() {
  showAim = null;
  thisTab.sending = "";
  if (!sender) return;
  sender.stop();
  sender = null;
  setSending(false);
  connect();
}

/** Open the camera. After a fault that may pass, such as a busy camera, the timer below tries again. */
async function openCamera() {
  tickedAt = Infinity;
  const fault = await viewfinder.open(setup.lens);
  tickedAt = fault?.lasting ? Infinity : Date.now();
  if (fault?.lasting && !showAim) stop(fault.words);
  else if (fault) complain(fault.words);
}

async function nextLens() {
  const lenses = await viewfinder.lenses();
  const inUse = viewfinder.track()?.getSettings().deviceId ?? setup.lens;
  remember({ lens: lenses[(lenses.findIndex((each) => each.deviceId === inUse) + 1) % lenses.length].deviceId });
  openCamera();
}

async function stayAwake() {
  if (!(await keepAwake())) toast(say("this browser may let the screen lock, which stops the camera: tap the page, or switch auto-lock off"));
}

/** Clear the playing area when the phone is turned, since an area drawn on an upright picture does not fit a turned one. */
function followShape([width, height]) {
  if (setup.landscape === width > height) return;
  const hadArea = setup.area;
  remember({ landscape: width > height, area: null });
  if (hadArea) toast(say("the phone was turned, so the playing area is cleared: draw it again under Aim"));
  if (hadArea && showAim) aim();
}

function shownPicture() {
  const picture = viewfinder.picture();
  paint($("#tray"), picture, Math.round(picture.width * PREVIEW_SCALE), Math.round(picture.height * PREVIEW_SCALE));
  return picture;
}

eachFrame(viewfinder.video, (now) => {
  if (!(showAim || sender) || !viewfinder.video.videoWidth || viewfinder.track()?.muted) return;
  tickedAt = now;
  if (sender && !sender.wantsAFrame) return;
  const changed = sender && viewfinder.hasChanged();
  followShape(viewfinder.shape());
  if (showAim) return void showAim(viewfinder.picture(), now);
  steady(viewfinder.track(), changed, viewfinder.brightness(), now);
  sender.offer(shownPicture, changed, now);
  return sender.pause;
});

// A locked screen, a call or another app may pause the video or end its track.
setInterval(() => {
  if (!(showAim || sender) || document.hidden || Date.now() - tickedAt < REOPEN_MS) return;
  if (viewfinder.isLive()) viewfinder.video.play().catch(() => {});
  else openCamera();
}, REOPEN_MS / 4);

addEventListener("stopped", leaveTheCamera); // The app's worker has ended.

// Tabs share the sender's name, so the tray could not tell them apart. The latest to start takes over.
addEventListener("storage", ({ key }) => {
  if (key !== "camera") return;
  if (sender && remembered().startedAt !== setup.startedAt) leaveTheCamera();
  Object.assign(setup, remembered());
});
