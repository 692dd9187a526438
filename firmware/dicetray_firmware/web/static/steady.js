// Locking the camera's focus and exposure, so that a passing hand does not make it hunt. Not every browser can.

const LOCKS = { focusMode: ["focusDistance"], exposureMode: ["exposureTime", "iso"] };
/** The camera gets this long to settle on a still table before it is locked. */
const SETTLE_MS = 1500;
/** If a still table becomes this many times brighter or darker, a lamp was switched, and the lock is released. */
const OTHER_LIGHT = 1.5;

let locked = null;
let stillSince = Infinity;

function setModes(track, mode) {
  const [offered, now] = [track.getCapabilities?.() ?? {}, track.getSettings()];
  const held = (names) => (mode === "manual" ? names.filter((name) => now[name]).map((name) => [name, now[name]]) : []);
  const advanced = Object.entries(LOCKS)
    .filter(([name]) => offered[name]?.includes(mode))
    .map(([name, values]) => Object.fromEntries([[name, mode], ...held(values)]));
  if (advanced.length) track.applyConstraints({ advanced }).catch(() => {});
}

/** Let the camera adjust itself again. */
export function unlock(track) {
  if (locked && locked.track === track) setModes(track, "continuous");
  [locked, stillSince] = [null, Infinity];
}

/** Lock the camera once the table is still, and unlock it when the light changes. Call this for each frame that may be sent. */
export function steady(track, changed, brightness, now) {
  stillSince = changed ? now : Math.min(stillSince, now);
  if (now - stillSince < SETTLE_MS) return;
  if (locked?.track !== track) {
    locked = { track, brightness };
    setModes(track, "manual");
  } else if (Math.abs(Math.log((brightness + 1) / (locked.brightness + 1))) > Math.log(OTHER_LIGHT)) {
    unlock(track);
  }
}
