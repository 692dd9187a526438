// The line to the tray: news comes in over an event stream, and taps go out as requests.

import { complain } from "./dialog.js";
import { listen, request } from "./host.js";
import { answerOf, say, translated, WITH_CODES } from "./language.js";
import { preferences } from "./preferences.js";

const RETRY_MS = 1000;

const listeners = {};
let taps = Promise.resolve();
let chosen = {};

/** What is known now. `state` is as in GET /api/state, and `sending` says that this device is the camera. */
export const tray = { state: null, paired: false, online: false, sending: false };

/** The kinds are "change" (anything in `tray`), "event", "call", "leds", "picture" and "unpaired". */
export function on(kind, listener) {
  (listeners[kind] ??= []).push(listener);
}

const tell = (kind, news) => listeners[kind]?.forEach((listener) => listener(news));

function change(fields) {
  Object.assign(tray, fields);
  if (tray.state) tell("change", tray.state);
}

export const setSending = (sending) => change({ sending });

let hangUp;
let timer;

/** An idle tab closes its stream, because a browser allows all its tabs only six connections to the tray. */
const isIdle = () => document.hidden && !tray.sending && preferences.caller !== "on";

export function connect() {
  clearTimeout(timer);
  hangUp?.();
  const parsing = Object.entries(HANDLERS).map(([kind, take]) => [kind, (data) => take(JSON.parse(data, translated))]);
  hangUp = isIdle() ? null : listen(Object.fromEntries(parsing), lost, { pictures: !tray.sending });
}

const HANDLERS = {
  paired: (paired) => (tray.paired = paired),
  state: (state) => change({ state, online: true }),
  message: (event) => tell("event", event),
  call: (call) => tell("call", call),
  leds: (leds) => tell("leds", leds),
  picture: (text) => tell("picture", new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))])),
};

function lost() {
  hangUp();
  hangUp = null;
  change({ online: false });
  timer = setTimeout(connect, RETRY_MS);
}

document.addEventListener("visibilitychange", () => (isIdle() || !hangUp) && connect());

/** GET, or POST if there is a body. Gives the answer, which for a refusal is its `error`. */
export async function askQuietly(path, body, keepalive = true) {
  const isRaw = body instanceof Blob || body instanceof Uint8Array;
  const options = body && { method: "POST", keepalive, body: isRaw ? body : JSON.stringify(body) };
  try {
    return await answerOf(await request(path, { ...options, headers: WITH_CODES }));
  } catch {
    return { error: say("dicetray cannot be reached") };
  }
}

/** Like `askQuietly`, but a refusal is shown to the user, and gives null. */
export async function ask(path, body, tellWhy = complain) {
  const answer = await askQuietly(path, body, false);
  tellWhy(answer.error, answer);
  return answer.error ? null : answer;
}

/** Whether this device may change things. If not, it is offered pairing. */
export function mayPlay() {
  if (!tray.paired) tell("unpaired");
  return tray.paired;
}

/** Send a tap with the version of the game that was on show, so that the tray refuses it if the game has moved on. Taps go one at a time, in order. */
export function act(path, body = {}, version = tray.state.version) {
  if (!mayPlay()) return Promise.resolve(null);
  return (taps = taps.then(() => ask(path, { ...body, version: chosen[version] ?? version })));
}

/** Choose or drop a die. That ends no turn, so taps that were made before the answer came are sent with the new version. */
export function choose(place) {
  const seen = tray.state.version;
  taps = act("/page/choose", { place }).then((after) => {
    if (after) chosen = { [seen]: after.version };
  });
}

/** The games on offer, or null if the tray cannot be reached. */
export const library = () => ask("/page/games");
