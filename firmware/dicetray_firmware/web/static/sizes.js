// Tells an element's children how large it is, as `--width` and `--height`, or with a prefix to those names. Safari has container units only from version 16.

const prefixes = new WeakMap();

const observer = new ResizeObserver((entries) => {
  // In the next frame, because a new size for the children may in turn resize an element that is observed.
  requestAnimationFrame(() => {
    for (const { target, contentRect } of entries) {
      target.style.setProperty(`--${prefixes.get(target)}width`, `${contentRect.width}px`);
      target.style.setProperty(`--${prefixes.get(target)}height`, `${contentRect.height}px`);
    }
  });
});

export function shareSize(element, prefix = "") {
  if (!prefixes.has(element)) observer.observe(element);
  prefixes.set(element, prefix);
}
