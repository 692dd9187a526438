// Which of the camera's frames are worth sending, and their way to the tray, in order and without loss.

import { BACKLOG_SECONDS, GLANCE_MS, packed, request } from "./host.js";
import { answerOf, WITH_CODES } from "./language.js";

const FRAME_MS = 1000 / 15;
/** After the last change, every frame goes for a while, and then a few more while the lens refocuses. */
const FOLLOW_MS = 700;
const SETTLE_MS = 2500;
const SETTLING_STEP_MS = 250;
/** From then on the tray is only told that nothing has changed. */
const REPORT_MS = 1000;
/** A frame's share of about 6.5 Mbit/s. */
const FRAME_BYTES = 54_000;
const QUALITY = { least: 0.35, most: 0.85 };
const BATCH = 10;
const TIMEOUT_MS = 4000;
const RETRY_MS = 300;

const pause = (ms) => new Promise((done) => setTimeout(done, ms));

/** A lone picture is sent as it is, because making a Blob would copy it. */
const joined = (parts) => (parts.length === 1 ? parts[0] : new Blob(parts));

/** POST to one of the camera's routes. Gives the answer with its `status`, which is 0 if none came. */
export async function post(path, about, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), TIMEOUT_MS);
  try {
    const options = { method: "POST", body, headers: WITH_CODES, signal: patience.signal };
    const response = await request(`${path}?about=${encodeURIComponent(JSON.stringify(about))}`, options);
    return { ...(await answerOf(response)), status: response.status };
  } catch {
    return { status: 0 };
  } finally {
    clearTimeout(timer);
  }
}

/** One request is under way at a time, and carries whatever has gathered since the last. */
export class FrameSender {
  #queue = [];
  #busy = false;
  #quality = 0.7;
  #changedAt = -Infinity;
  #queuedAt = -Infinity;
  #lastTick = -Infinity;
  #needsPicture = true;

  /** `about` gives the sender's name and area; `onRefusal` gets the tray's reason for wanting no more. */
  constructor(about, onRefusal) {
    Object.assign(this, { about, onRefusal });
  }

  /** Without a backlog, frames that come while one is under way are not even looked at. */
  get wantsAFrame() {
    return BACKLOG_SECONDS > 0 || !this.#busy;
  }

  /** For how many ms no frame is needed. */
  get pause() {
    return this.#lastTick - this.#changedAt < SETTLE_MS ? 0 : GLANCE_MS;
  }

  /** Call this for each frame that it wants. `picture()` returns the frame as a canvas, and is only called if the frame is to be sent. */
  offer(picture, changed, now) {
    const previous = this.#lastTick;
    this.#lastTick = now;
    if (changed || this.#needsPicture) {
      // Say that all was still until a moment ago, or the tray would suspect lost frames.
      if (previous > this.#queuedAt) this.#add(previous, null);
      this.#changedAt = now;
      this.#needsPicture = false;
    }
    const still = now - this.#changedAt;
    const step = still < FOLLOW_MS ? 0 : still < SETTLE_MS ? SETTLING_STEP_MS : REPORT_MS;
    if (now - this.#queuedAt < step - FRAME_MS / 2) return;
    this.#add(now, still < SETTLE_MS ? this.#encode(picture()) : null);
  }

  stop() {
    this.#queue = [];
    this.onRefusal = () => {};
  }

  #encode(canvas) {
    const bytes = packed(canvas, this.#quality);
    const better = this.#quality + 0.15 * Math.log(FRAME_BYTES / bytes.length);
    this.#quality = Math.min(QUALITY.most, Math.max(QUALITY.least, better));
    return bytes;
  }

  #add(now, bytes) {
    const t = now / 1000;
    this.#queuedAt = now;
    this.#queue.push({ t, bytes });
    // The oldest frames are dropped. A dropped picture moves to the next entry if that only says "unchanged".
    while (t - this.#queue[0].t > BACKLOG_SECONDS) {
      const dropped = this.#queue.shift();
      this.#queue[0].bytes ??= dropped.bytes;
    }
    if (!this.#busy) this.#drain();
  }

  async #drain() {
    this.#busy = true;
    while (this.#queue.length) {
      const batch = this.#queue.slice(0, BATCH);
      const frames = batch.map(({ t, bytes }) => [t, bytes?.length ?? 0]);
      const answer = await post("/api/frame", { ...this.about(), frames }, joined(batch.map(({ bytes }) => bytes).filter(Boolean)));
      if (answer.status === 0 || answer.status === 408 || answer.status >= 500) {
        await pause(RETRY_MS); // Sending again is safe, since the tray drops frames that it has already seen.
        continue;
      }
      this.#queue = this.#queue.filter((frame) => !batch.includes(frame));
      if (answer.status === 403 || answer.status === 409) this.onRefusal(answer.error);
      else if (!answer.has_picture) this.#needsPicture = true;
    }
    this.#busy = false;
  }
}

/**
 * Call `tick` with the time in ms for fifteen of the video's frames a second. A frozen camera gives none.
 * It may return a pause in ms, for which the browser is left in peace.
 */
export function eachFrame(video, tick) {
  let due = 0;
  let restUntil = 0;
  const awaitFrame = () => video.requestVideoFrameCallback(next);
  function next() {
    const request = awaitFrame();
    const now = Date.now(); // Unlike performance.now, it runs on while the phone sleeps.
    if (performance.now() < restUntil) return;
    if (now < due - FRAME_MS / 4 && now > due - 2 * FRAME_MS) return;
    due = Math.abs(now - due) < FRAME_MS ? due + FRAME_MS : now + FRAME_MS;
    const began = performance.now();
    const pause = tick(now);
    // A slow phone sends fewer frames, and so keeps time for its buttons and for the tray's answers.
    restUntil = performance.now() + (performance.now() - began) / 2;
    if (pause) {
      video.cancelVideoFrameCallback(request);
      setTimeout(awaitFrame, pause);
    }
  }
  awaitFrame();
}
