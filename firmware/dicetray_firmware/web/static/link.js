// The line to the tray: news comes in over a socket or an event stream, and taps go out as requests.

import { complain } from "./dialog.js";

const SILENCE_MS = 12_000;
const RETRY_MS = 1000;

const listeners = {};
let taps = Promise.resolve();
let chosen = {};

/** What is known now. `state` is as in GET /api/state, and `sending` says that this device is the camera. */
export const tray = { state: null, paired: false, online: false, sending: false };

/** The kinds are "change" (anything in `tray`), "event", "leds", "picture" and "unpaired". */
export function on(kind, listener) {
  (listeners[kind] ??= []).push(listener);
}

const tell = (kind, news) => listeners[kind]?.forEach((listener) => listener(news));

function change(fields) {
  Object.assign(tray, fields);
  if (tray.state) tell("change", tray.state);
}

export const setSending = (sending) => change({ sending });

export let reconnect = () => {};

/** Safari opens no socket to a certificate that was only clicked through, so HTTPS goes without. */
function openLine() {
  const query = tray.sending ? "?sending" : "";
  return location.protocol === "https:" ? new EventSource(`/page/news${query}`) : new WebSocket(`ws://${location.host}/page/live${query}`);
}

export function connect() {
  const socket = openLine();
  let silence;
  const hangUp = () => {
    clearTimeout(silence);
    socket.onclose = socket.onerror = socket.onmessage = null;
    socket.close();
    reconnect = () => {};
  };
  const lost = () => {
    hangUp();
    change({ online: false });
    setTimeout(connect, RETRY_MS);
  };
  const heard = () => {
    clearTimeout(silence);
    silence = setTimeout(lost, SILENCE_MS);
  };
  reconnect = () => {
    hangUp();
    connect();
  };
  heard();
  socket.onclose = socket.onerror = lost;
  socket.onmessage = ({ data }) => {
    heard();
    if (data instanceof Blob) return tell("picture", data);
    const [kind, news] = JSON.parse(data);
    if (kind === "state") change({ state: news, online: true });
    else if (kind === "paired") tray.paired = news;
    else if (kind === "picture") tell(kind, new Blob([Uint8Array.from(atob(news), (letter) => letter.charCodeAt(0))]));
    else tell(kind, news);
  };
}

/** GET, or POST if there is a body. Gives the answer, or null once it has told the user why not. */
export async function ask(path, body, say = complain) {
  const options = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  try {
    const response = await fetch(path, options);
    const answer = await response.json();
    say(answer.error);
    return response.ok ? answer : null;
  } catch {
    say("the tray cannot be reached");
    return null;
  }
}

/** Whether this device may change things. If not, it is offered pairing. */
export function mayPlay() {
  if (!tray.paired) tell("unpaired");
  return tray.paired;
}

/** A tap that is only meant for the game as it was shown. Taps go one at a time, in order. */
export function act(path, body = {}, version = tray.state.version) {
  if (!mayPlay()) return Promise.resolve(null);
  return (taps = taps.then(() => ask(path, { ...body, version: chosen[version] ?? version })));
}

export const press = (button, held = false) => act("/api/press", { button, held });

/** Choosing a die ends no turn, so quick taps that follow it are still good. */
export function choose(place) {
  const seen = tray.state.version;
  taps = act("/page/choose", { place }).then((after) => {
    if (after) chosen = { [seen]: after.version };
  });
}

/** The games on offer, or null if the tray cannot be reached. */
export const library = () => ask("/page/games");
