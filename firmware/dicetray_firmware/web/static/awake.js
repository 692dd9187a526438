// Keeping the screen on, for the scores and for the camera. Browsers allow that only on HTTPS and on localhost.

let lock = null;

/** Ask for the wake lock, and return whether it is held. Safari grants it only during a tap, and every browser takes it back when the page is hidden. */
export async function keepAwake() {
  if (!document.hidden && lock?.released !== false) lock = await navigator.wakeLock?.request("screen").catch(() => null);
  return lock?.released === false;
}

document.addEventListener("visibilitychange", keepAwake);
addEventListener("click", keepAwake);
keepAwake();
