// How the page reaches its game in the app: the core runs in a worker. This replaces the tray's file of this name.

import { release } from "./memory.js";

const LANGUAGES = ["LANGUAGES"];
const BLANK = "data:image/svg+xml,<svg%20xmlns='http://www.w3.org/2000/svg'/>";

export const isApp = true;
/** Frames that come while the worker is busy are dropped, so that a slow phone stays up to date. */
export const BACKLOG_SECONDS = 0;
/** A table that has long been still gets only five looks a second, to spare the battery. */
export const GLANCE_MS = 165;

/** Tells of "progress", with the share that is loaded; and of "stopped", with the `cause`, and a `backup` if play was not saved. */
export const worker = new EventTarget();

const thread = new Worker("static/worker.js", { type: "module", name: navigator.serviceWorker?.controller ? "" : "counting" });
const waiting = new Map();
const addresses = new Map();
const latest = { paired: "true" };
let handlers = {};
let requests = 0;

thread.onerror = ({ message }) => tell("stopped", { cause: message ?? "worker" });
thread.onmessage = ({ data: { id, answer, news = [], ...signals } }) => {
  for (const [kind, json] of news) {
    if (kind === "state") latest.state = json;
    handlers[kind]?.(json);
  }
  waiting.get(id)?.(answer);
  waiting.delete(id);
  Object.entries(signals).forEach((signal) => tell(...signal));
};

export function tell(kind, detail) {
  if (kind === "stopped") thread.terminate();
  worker.dispatchEvent(new CustomEvent(kind, { detail }));
}

export async function request(path, { method = "GET", body = "" } = {}) {
  if (path.startsWith("/page/language")) return catalogue(new URL(path, location).searchParams.get("wanted"));
  if (path === "/page/teach" || path.startsWith("/api/history/restore")) addresses.clear();
  const bytes = body instanceof Uint8Array ? body : new Uint8Array(await new Blob([body]).arrayBuffer());
  const answer = await new Promise((answered) => {
    waiting.set(++requests, answered);
    thread.postMessage({ id: requests, method, path, bytes });
  });
  if (!answer) throw new TypeError(path);
  const [status, type, name, content] = answer;
  if (status === 200 && bytes === body) release(bytes); // After a failure they may be sent again.
  return Object.assign(new Response(content, { status, headers: { "Content-Type": type } }), { name });
}

/** The catalogues are files here, since the first screen needs its words long before the worker runs. */
function catalogue(wanted) {
  const codes = wanted.split(",").map((tag) => tag.split("-")[0].toLowerCase());
  return fetch(`languages/${codes.find((code) => LANGUAGES.includes(code)) ?? LANGUAGES[0]}.json`);
}

/** The address at which an image can show this path. Until the worker has answered, it is that of a blank. */
export function addressOf(path) {
  if (!addresses.has(path)) {
    const blank = `${BLANK}#${++requests}`;
    addresses.set(path, blank);
    request(path).then(async (response) => {
      if (!response.ok) return addresses.delete(path);
      const address = URL.createObjectURL(await response.blob());
      addresses.set(path, address);
      for (const image of document.images) if (image.getAttribute("src") === blank) image.src = address;
    });
  }
  return addresses.get(path);
}

/** A canvas as its width, its height, and then its pixels as blue, green and red. */
export function packed(canvas) {
  const { width, height, data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const bytes = new Uint8Array(8 + 3 * width * height);
  bytes.set(new Uint8Array(Uint32Array.of(width, height).buffer));
  for (let from = 0, to = 8; from < data.length; from += 4, to += 3) {
    bytes[to] = data[from + 2];
    bytes[to + 1] = data[from + 1];
    bytes[to + 2] = data[from];
  }
  return bytes;
}

export function listen(given) {
  handlers = given;
  queueMicrotask(() => Object.entries(latest).forEach(([kind, json]) => handlers[kind]?.(json)));
  return () => (handlers = {});
}
