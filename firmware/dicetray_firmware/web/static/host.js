// How the page reaches its game: here, a tray over HTTP. The app for phones has its own file of this name.

const SILENCE_MS = 12_000;

export const isApp = false;
/** For how long frames may wait to be sent. */
export const BACKLOG_SECONDS = 20;
/** The pause after each look at a table that has long been still. */
export const GLANCE_MS = 0;

export const request = (path, options) => fetch(path, options);

/** The address at which an image can show this path. */
export const addressOf = (path) => path;

/** A canvas as the bytes of a JPEG. `toBlob` is avoided, because Chrome delays it until the page is idle. */
export function packed(canvas, quality) {
  const text = atob(canvas.toDataURL("image/jpeg", quality).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Give each kind of news to its handler, as JSON, until the line is `lost`. Returns a function that hangs up. */
export function listen(handlers, lost, { pictures }) {
  const stream = new EventSource(`/api/events?page=${pictures ? "camera" : "scores"}`);
  let timer = setTimeout(lost, SILENCE_MS);
  stream.onerror = lost;
  for (const [kind, take] of Object.entries({ ...handlers, ping: () => {} })) {
    stream.addEventListener(kind, ({ data }) => {
      clearTimeout(timer);
      timer = setTimeout(lost, SILENCE_MS);
      take(data);
    });
  }
  return () => {
    clearTimeout(timer);
    stream.close();
  };
}
