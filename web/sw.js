/**
 * Serves one complete version of the page from Cache Storage. A new version activates only when
 * all its files are stored. Large assets are in the library's cache, which versions share.
 */

import { keepOffline, pruneAssets, isAnyVersionCached } from "./library/assets.js";
import { sha256 } from "./library/digests.js";
import { webgpu } from "./library/manifest.js";
import { files, webgpuFiles, pageId, version } from "./site-files.js";

/** @typedef {(typeof files)[number]} SiteFile */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
// Several sites can share an origin, and so its caches.
const CACHE_PREFIX = `pixeltalk-page ${scope} `;
const CACHE = CACHE_PREFIX + version;

/** @param {SiteFile} file */
const getFileUrl = (file) => new URL(file.path, scope).href;
const filesByUrl = new Map([...files, ...webgpuFiles].map((file) => [getFileUrl(file), file]));

/** @param {Response} response @param {SiteFile} file */
async function isIntact(response, file) {
  // A host may add anything to the page. `pageId` is at its end, so a truncated copy lacks it.
  if (file.path === "index.html") return (await response.clone().text()).includes(pageId);
  return (await sha256(await response.clone().arrayBuffer())) === file.sha256;
}

/**
 * Returns the cached file, or fetches it if the entry is missing or corrupt.
 * @param {SiteFile} file
 * @returns {Promise<{response: Response, stored: boolean}>}
 */
async function loadFile(file) {
  const url = getFileUrl(file);
  try {
    const response = await caches.match(url, { cacheName: CACHE });
    if (response && (await isIntact(response, file))) return { response, stored: true };
  } catch {
    // An unreadable entry counts as missing.
  }
  const fetched = await fetch(url, { cache: "reload" });
  // The copy drops the `redirected` flag, which a navigation would reject.
  const response = new Response(await fetched.arrayBuffer(), fetched);
  if (!(await isIntact(response, file))) return { response, stored: false };
  try {
    await (await caches.open(CACHE)).put(url, response.clone());
    return { response, stored: true };
  } catch {
    return { response, stored: false };
  }
}

/** Rejects unless every file of this version is cached. */
async function storeAllFiles() {
  const requiredFiles = (await isAnyVersionCached(webgpu.wasm)) ? [...files, ...webgpuFiles] : files;
  const results = await Promise.all(requiredFiles.map(loadFile));
  if (!results.every(({ stored }) => stored) || !(await keepOffline())) {
    throw new Error("Not every file could be stored");
  }
}

async function deleteOldVersions() {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && name !== CACHE) await caches.delete(name);
  }
  await pruneAssets();
}

/**
 * Served in place of the page to activate a waiting update. A reload cannot, since the old page
 * outlives the request; nor can the page itself, whose requests keep this worker busy.
 */
const ACTIVATION_PAGE = `<!doctype html><meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,"><script>
  const { serviceWorker } = navigator, reload = () => location.reload();
  serviceWorker.oncontrollerchange = reload;
  serviceWorker.ready.then(({ waiting }) => waiting?.postMessage("activate"));
  setTimeout(reload, 3000);
</script>`;
/** Limits each update to one attempt, to prevent a loop. @type {ServiceWorker | undefined} */
let attemptedWorker;

/** @param {Request} request @param {SiteFile} file */
async function createResponse(request, file) {
  const { waiting } = worker.registration;
  const opensPage = request.mode === "navigate" && file.path === "index.html";
  // Another open tab still needs the files of its own version.
  const canActivate = opensPage && waiting && waiting !== attemptedWorker;
  if (canActivate && (await worker.clients.matchAll()).length < 2) {
    attemptedWorker = waiting;
    return new Response(ACTIVATION_PAGE, { headers: { "Content-Type": "text/html" } });
  }
  return (await loadFile(file)).response;
}

worker.addEventListener("install", (event) => event.waitUntil(storeAllFiles()));

worker.addEventListener("activate", (event) => {
  event.waitUntil(worker.clients.claim().then(deleteOldVersions));
});

worker.addEventListener("message", (event) => {
  if (event.data === "activate") worker.skipWaiting();
  if (event.data === "keep") {
    const stored = storeAllFiles().then(
      () => true,
      () => false,
    );
    event.waitUntil(stored.then((isStored) => event.ports[0].postMessage(isStored)));
  }
});

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const file = filesByUrl.get(origin + pathname.replace(/\/$/, "/index.html"));
  if (file && event.request.method === "GET") event.respondWith(createResponse(event.request, file));
  // A new version may have deleted a lazy asset, so check for an update that the page can offer.
  else if (event.request.url.startsWith(`${scope}assets/`) && !worker.registration.installing) {
    event.waitUntil(worker.registration.update().catch(() => {}));
  }
});
