// Keeps the app for use with no network. A new version is fetched whole, and served only once the page asks for it.
//
// Files are cached by their digest, so an update fetches only those that have changed.

const FILES = { FILES: "" };

const scope = new URL(registration.scope);
const opened = () => caches.open(`dicetray:${scope.pathname}`);
const IN_USE = "in-use.json";
const keyOf = (digest) => new URL(`file?${encodeURIComponent(digest)}`, scope).href;
const filesInUse = async (cache) => (await cache.match(IN_USE))?.json();

let inUse;

async function fetchAll() {
  const cache = await opened();
  for (const [path, integrity] of Object.entries(FILES)) {
    if (await cache.match(keyOf(integrity))) continue;
    // The browser's own cache may hold an older file, which then fails its check.
    const response = await fetch(path, { integrity }).catch(() => fetch(path, { integrity, cache: "reload" }));
    // Some hosts redirect index.html, and a page may not be served from a response that was redirected.
    await cache.put(keyOf(integrity), new Response(response.body, { headers: { "Content-Type": response.headers.get("Content-Type") } }));
  }
  if (!(await filesInUse(cache))) await use(cache);
}

async function use(cache) {
  await cache.put(IN_USE, new Response(JSON.stringify(FILES)));
  inUse = FILES;
}

async function update(page) {
  const cache = await opened();
  if (JSON.stringify(await filesInUse(cache)) === JSON.stringify(FILES) || registration.installing) return;
  await use(cache);
  page.postMessage("updated");
  const wanted = new Set([new URL(IN_USE, scope).href, ...Object.values(FILES).map(keyOf)]);
  for (const { url } of await cache.keys()) if (!wanted.has(url)) await cache.delete(url);
}

async function answer(request) {
  const cache = await opened();
  const path = new URL(request.url).pathname.slice(scope.pathname.length) || "index.html";
  const digest = (inUse ??= await filesInUse(cache))?.[path];
  return (digest && (await cache.match(keyOf(digest)))) || fetch(request);
}

addEventListener("install", (event) => event.waitUntil(fetchAll().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => event.data === "update" && event.waitUntil(update(event.source)));
addEventListener("fetch", (event) => event.request.url.startsWith(scope.href) && event.respondWith(answer(event.request)));
