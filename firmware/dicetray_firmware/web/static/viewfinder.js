// This device's camera, drawn on a canvas at the size that the tray reads, with word of whether it changed.

import { el } from "./dom.js";
import { say } from "./language.js";

const PIXELS = 1152 * 648;
/** Pictures are compared as a square grid of this many cells a side, each the mean of `BLOCK`² samples. */
const CELLS = 56;
const BLOCK = 4;
/** How far a cell must differ, of 255, beyond the noise. */
const LEAST_CHANGE = 7;
/** Above this mean difference, the picture is checked for having been turned. */
const LARGE_CHANGE = 6;

const FAULTS = {
  NotAllowedError: say("the camera is not allowed: allow it in the browser’s settings for this site, and try again"),
  NotFoundError: say("this device has no camera"),
  NotReadableError: say("the camera is busy: close the app that is using it"),
};
/** After these faults, trying again would not help. */
const LASTING = ["NotAllowedError", "NotFoundError", "SecurityError"];

// Browsers may stop a video that is out of sight, so this one is always in a corner, too faint to see.
export const video = el("video", { id: "viewfinder", playsinline: true, "aria-hidden": true });
video.muted = true;
const canvas = el("canvas", {});

const samples = el("canvas", { width: CELLS * BLOCK, height: CELLS * BLOCK }).getContext("2d", { willReadFrequently: true });
let reference;
let turns = 0;
let opening = 0;

export const isOffered = () => Boolean(navigator.mediaDevices && video.requestVideoFrameCallback);
export const track = () => video.srcObject?.getVideoTracks()[0];
export const isLive = () => track()?.readyState === "live";
export const lenses = async () => (await navigator.mediaDevices.enumerateDevices()).filter((each) => each.kind === "videoinput");

/** Open the camera with this id if it is still there, or else the back one. Gives the fault if that fails. */
export async function open(deviceId) {
  close();
  const attempt = opening;
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { ...which, width: 1280, height: 960, frameRate: 30 } });
    if (attempt !== opening) return stream.getTracks().forEach((each) => each.stop());
    document.body.append(video);
    video.srcObject = stream;
    await video.play();
  } catch (error) {
    if (attempt !== opening) return;
    if (deviceId && ["OverconstrainedError", "NotFoundError"].includes(error.name)) return open();
    return { words: FAULTS[error.name] ?? say("the camera cannot be opened ({error})", { error: error.name }), lasting: LASTING.includes(error.name) };
  }
}

export function close() {
  opening += 1;
  track()?.stop();
  video.srcObject = null;
}

/** Let the picture turn with the screen again. */
export function reset() {
  turns = 0;
  reference = null;
}

/**
 * Whether the newest frame differs from the last one that did.
 *
 * A phone that lies flat often turns its screen, and its picture with it, though the lens has not moved.
 * That is undone, so that neither the playing area nor a throw in the air is lost.
 */
export function hasChanged() {
  let cells = sample();
  if (reference && compare(reference, cells).mean > LARGE_CHANGE) {
    const ways = [cells];
    while (ways.length < 4) ways.push(turned(ways.at(-1)));
    const misfits = ways.map((way) => compare(reference, way).mean);
    const best = misfits.indexOf(Math.min(...misfits));
    if (misfits[best] < misfits[0] / 2) {
      turns = (turns + best) % 4;
      cells = sample();
    }
  }
  const { mean, most } = reference ? compare(reference, cells) : { mean: 0, most: Infinity };
  const changed = most > LEAST_CHANGE + Math.min(4 * mean, 2 * LEAST_CHANGE);
  if (changed) reference = cells;
  return changed;
}

/** The brightness of the last frame that had changed, from 0 to 255. */
export const brightness = () => reference.reduce((sum, level) => sum + level) / reference.length;

/** The width and height at which frames are sent. */
export function shape() {
  const scale = Math.min(1, Math.sqrt(PIXELS / (video.videoWidth * video.videoHeight)));
  const sides = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  return turns % 2 ? sides.reverse() : sides;
}

/** The newest frame, on a canvas that the next call draws over. */
export function picture() {
  const [width, height] = shape();
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  drawOn(canvas.getContext("2d", { alpha: false }));
  return canvas;
}

function drawOn(pen) {
  const { width, height } = pen.canvas;
  const [across, down] = turns % 2 ? [height, width] : [width, height];
  pen.setTransform(new DOMMatrix().translate(width / 2, height / 2).rotate(90 * turns));
  pen.drawImage(video, -across / 2, -down / 2, across, down);
}

function sample() {
  const side = CELLS * BLOCK;
  drawOn(samples);
  const { data } = samples.getImageData(0, 0, side, side);
  const cells = new Float32Array(CELLS * CELLS * 3);
  for (let y = 0, at = 0; y < side; y++) {
    for (let x = 0; x < side; x++, at += 4) {
      const cell = 3 * (Math.floor(y / BLOCK) * CELLS + Math.floor(x / BLOCK));
      for (let colour = 0; colour < 3; colour++) cells[cell + colour] += data[at + colour];
    }
  }
  return cells.map((sum) => sum / BLOCK ** 2);
}

function compare(before, after) {
  let sum = 0;
  let most = 0;
  for (let at = 0; at < before.length; at++) {
    const difference = Math.abs(before[at] - after[at]);
    sum += difference;
    most = Math.max(most, difference);
  }
  return { mean: sum / before.length, most };
}

/** The cells, turned a quarter turn clockwise. */
function turned(cells) {
  return cells.map((_, at) => {
    const [x, y] = [Math.floor(at / 3) % CELLS, Math.floor(at / 3 / CELLS)];
    return cells[3 * ((CELLS - 1 - x) * CELLS + y) + (at % 3)];
  });
}
