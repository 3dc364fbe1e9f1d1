// Keeps the site's files, and serves them in place of the network.
// Each build has its own folder and its own cache, and takes over only once it is downloaded. So builds never mix.

/** The build fills this in. `first` and `later` give the size of each file, by its path. */
const BUILD = { folder: "", first: {}, later: {} };

const SCOPE = self.registration.scope;
const CACHE = `unriddle ${SCOPE}${BUILD.folder}/`;
const OWN_CACHE = /^build-[0-9a-f]+\/$/;
/** A host may not know these types, and a browser insists on them. */
const TYPES = { js: "text/javascript", mjs: "text/javascript", wasm: "application/wasm" };

async function download(path, onBytes = () => {}) {
  const response = await fetch(SCOPE + path, { cache: path.startsWith(BUILD.folder) ? "default" : "no-cache" });
  if (!response.ok) throw new Error(`${path} has the status ${response.status}.`);
  const chunks = [];
  const reader = response.body.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    chunks.push(part.value);
    onBytes(part.value.length);
  }
  const file = new Blob(chunks);
  // A host that is half updated sends another build's page, or a page in place of a missing file.
  const isForeign = path === "" ? !(await file.text()).includes(BUILD.folder) : response.headers.get("Content-Type")?.startsWith("text/html");
  if (isForeign) throw new Error(`${path} is not of this build.`);
  const type = TYPES[path.split(".").at(-1)] ?? response.headers.get("Content-Type");
  return new Response(file, { headers: { "Content-Type": type } });
}

async function keep(sizes, onBytes = () => {}) {
  const cache = await caches.open(CACHE);
  async function keepOne([path, size]) {
    if (await cache.match(SCOPE + path)) onBytes(size);
    else await cache.put(SCOPE + path, await download(path, onBytes));
  }
  await Promise.all(Object.entries(sizes).map(keepOne));
}

async function install() {
  const pages = await self.clients.matchAll({ includeUncontrolled: true });
  const total = Object.values(BUILD.first).reduce((sum, size) => sum + size);
  let loaded = 0;
  await keep(BUILD.first, (bytes) => {
    loaded += bytes;
    for (const page of pages) page.postMessage({ loaded: Math.min(loaded, total), total });
  });
  if (self.registration.active && !navigator.connection?.saveData) await keep(BUILD.later); // as the old build had
  await self.skipWaiting();
}

/** Deletes the caches of this site's other builds, unless an open page uses them or one is being installed. */
async function tidy() {
  const names = (await caches.keys()).filter((name) => name !== CACHE && OWN_CACHE.test(name.replace(`unriddle ${SCOPE}`, "")));
  if (self.registration.installing || self.registration.waiting) return;
  await Promise.all(names.map((name) => navigator.locks.request(name, { ifAvailable: true }, (lock) => lock && caches.delete(name))));
}

async function hear({ data, source }) {
  if (data === "claim") return self.clients.claim();
  await tidy();
  if (data === "complete") await keep(BUILD.later).catch(() => null);
  const found = await Promise.all(Object.keys(BUILD.later).map((path) => caches.match(SCOPE + path)));
  source.postMessage({ kept: found.every(Boolean) ? "whole" : "partly" });
}

async function serve(request, path) {
  if (path in BUILD.later) await keep({ [path]: 0 }).catch(() => null);
  const kept = (await caches.match(SCOPE + path, { cacheName: CACHE })) ?? (await caches.match(SCOPE + path));
  return kept ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("message", (event) => event.waitUntil(hear(event)));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const path = (origin + pathname).replace(SCOPE, "").replace(/^index\.html$/, "");
  if (path in BUILD.first || path.startsWith("build-")) event.respondWith(serve(event.request, path));
});
