// Pictures are large, and a browser lets many of them pile up before it collects its garbage.

/**
 * Give back an array's memory at once, where the browser can. The array is empty afterwards.
 * Do not use it on one from a canvas or a fetch: Chromium keeps that memory, and stops counting it as garbage.
 */
export const release = (array) => void array.buffer.transfer?.(0);
