/** The site's large files: downloaded once, verified by hash, and cached if storage allows. */

/** @import { Asset } from "./manifest.js" */
/** @typedef {(loaded: number, total: number) => void} OnBytes */
import { checksum, sha256 } from "./digests.js";
import { downloadBlob } from "./storage/download.js";
import { PixeltalkError, wrapError } from "./errors.js";
import { bundledFiles, bundles, core, mediabunnyUrl, models } from "./manifest.js";
import { offlineBundles, snapshotUrl, webgpu } from "./manifest.js";
import { XzReadableStream } from "./xz.js";

const CACHE = "pixeltalk-assets-v1";
const GZIP_MAGIC = "31,139";
const XZ_MAGIC = "253,55";
const REQUIRED_ASSETS = [
  ...[core, models].flatMap((group) => Object.values(group)),
  ...offlineBundles.map((name) => bundles[name]),
  ...Object.values(models).flatMap(({ large }) => Object.values(large).flat()),
];
const LAZY_ASSETS = [...Object.values(bundles), ...Object.values(bundledFiles), webgpu.wasm];
/** Earlier sites cached these bundles in two archives, named "later" and "google". */
const LEGACY_NAMES = /\/(later|google)$/;
const LEGACY_BUNDLES = /\/bundle-(download|fwgan|protobuf|supertonic)$/;

/** Whether `url` is any version of `asset`. @param {string} url @param {Asset} asset */
function isVersionOf(url, asset) {
  const [stem, assetStem] = [url, asset.url].map((each) => each.replace(/-\w{12}\.[^/]+$/, ""));
  const isLegacy = stem.replace(LEGACY_NAMES, "/") === assetStem.replace(LEGACY_BUNDLES, "/");
  return isLegacy || stem === assetStem;
}

/** Resolves to undefined if storage is denied or unavailable. */
export async function openCache() {
  try {
    return await caches.open(CACHE);
  } catch {
    return undefined;
  }
}

/** Imports a module that bundlers must not process. @param {string} url */
export const importModule = (url) => import(/* @vite-ignore */ /* webpackIgnore: true */ url);

/** Imports the muxer. */
export const importMediabunny = () =>
  importModule(mediabunnyUrl).catch((error) => {
    throw wrapError(error, "network", "the audio muxer did not load, so reload the page");
  });

/**
 * Detects the codec by magic number, since some servers make the browser decompress .gz files.
 * @param {Blob} file
 */
async function decompressBlob(file) {
  const magic = String(new Uint8Array(await file.slice(0, 2).arrayBuffer()));
  /** @type {ReadableStream} */
  let stream = file.stream();
  if (magic === GZIP_MAGIC) stream = stream.pipeThrough(new DecompressionStream("gzip"));
  else if (magic === XZ_MAGIC) stream = new XzReadableStream(stream);
  return new Response(stream).arrayBuffer();
}

/** @param {Asset} asset @param {(bytes: number) => void} onBytes */
async function downloadAsset(asset, onBytes) {
  // The second attempt bypasses the HTTP cache, which may hold a corrupt copy.
  for (const cache of /** @type {const} */ (["default", "reload"])) {
    const { ok, status, body } = await downloadBlob(asset.url, { onBytes, cache });
    if (!ok) {
      const hint = status === 404 ? "; if the site has been updated, reload the page" : "";
      throw new PixeltalkError("network", `cannot fetch ${asset.url}: HTTP ${status}${hint}`);
    }
    const content = await decompressBlob(body).catch(() => undefined);
    if (content && (await sha256(content)) === asset.sha256) return content;
  }
  throw new PixeltalkError("network", `${asset.url} is truncated, or its SHA-256 does not match`);
}

/** @param {Asset} asset @param {Cache | undefined} cache */
async function readCachedAsset(asset, cache) {
  try {
    const response = await cache?.match(asset.url);
    if (!response) return undefined;
    const content = await response.arrayBuffer();
    if (response.headers.get("Checksum") === checksum(content)) return content;
    // The Checksum header may itself be missing or corrupt.
    return (await sha256(content)) === asset.sha256 ? content : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Takes a Web Lock, so that tabs, workers and the service worker download a file only once.
 * @param {string} name
 * @returns {Promise<() => void>} Releases the lock.
 */
export function acquireLock(name) {
  return new Promise((resolve) => {
    const hold = () => new Promise((release) => resolve(() => release(undefined)));
    navigator.locks.request(name, hold).catch(() => resolve(() => {}));
  });
}

/**
 * `stored` is a promise, so that start-up does not wait for the cache write.
 * @param {Asset} asset @param {(bytes: number) => void} onBytes
 * @param {Promise<unknown>} [networkIdle] Delays the download.
 */
async function loadAndCache(asset, onBytes, networkIdle) {
  const releaseLock = await acquireLock(asset.url);
  let stored = Promise.resolve(true);
  try {
    const cache = await openCache();
    const cached = await readCachedAsset(asset, cache);
    if (!cached) await networkIdle;
    const content = cached ?? (await downloadAsset(asset, onBytes));
    if (!cached) {
      const headers = { Checksum: checksum(content) };
      const put = cache?.put(asset.url, new Response(content, { headers }));
      stored = put?.then(() => true).catch(() => false) ?? Promise.resolve(false);
    }
    onBytes(asset.bytes);
    return { content, stored, downloaded: !cached };
  } finally {
    stored.then(releaseLock);
  }
}

/**
 * Reads the cache for all `assets` at once, but downloads the first `priorityCount` first.
 * @param {Asset[]} assets @param {OnBytes} [onBytes]
 */
export function loadAssets(assets, onBytes, priorityCount = assets.length) {
  const total = assets.reduce((sum, asset) => sum + asset.bytes, 0);
  let loaded = 0;
  /** @param {Asset} asset @param {Promise<void>} [networkIdle] */
  const startLoading = (asset, networkIdle) => {
    let countedBytes = 0;
    const countBytes = (/** @type {number} */ bytes) => {
      const newBytes = Math.min(bytes, asset.bytes) - countedBytes;
      if (newBytes <= 0) return;
      countedBytes += newBytes;
      onBytes?.((loaded += newBytes), total);
    };
    return loadAndCache(asset, countBytes, networkIdle);
  };
  const first = assets.slice(0, priorityCount).map((asset) => startLoading(asset));
  const networkIdle = Promise.allSettled(first).then(() => {});
  return [...first, ...assets.slice(priorityCount).map((asset) => startLoading(asset, networkIdle))];
}

/** Whether every write succeeded. @param {ReturnType<typeof loadAssets>} results */
export async function areAllStored(results) {
  return (await Promise.all(results.map(async (result) => (await result).stored))).every(Boolean);
}

/** @param {Asset} asset */
export const loadAsset = async (asset) => (await loadAndCache(asset, () => {})).content;

/** @param {Cache | undefined} cache */
const listCachedUrls = async (cache) => ((await cache?.keys()) ?? []).map(({ url }) => url);

/** @param {Asset} asset */
export async function isAnyVersionCached(asset) {
  return (await listCachedUrls(await openCache())).some((url) => isVersionOf(url, asset));
}

/**
 * Caches the required assets, and updates the lazy ones that have been used. Resolves to whether
 * all are stored.
 * @param {OnBytes} [onBytes]
 */
export async function keepOffline(onBytes) {
  const cache = await openCache();
  if (!cache) return false;
  const cachedUrls = await listCachedUrls(cache);
  const used = LAZY_ASSETS.filter((asset) => cachedUrls.some((url) => isVersionOf(url, asset)));
  const assets = [...new Set([...REQUIRED_ASSETS, ...used])];
  return areAllStored(loadAssets(assets.filter(({ url }) => !cachedUrls.includes(url)), onBytes));
}

/** Deletes this site's assets of other versions. Other sites on the origin share the cache. */
export async function pruneAssets() {
  const cache = await openCache();
  const cachedUrls = await listCachedUrls(cache);
  const getDirectory = (/** @type {string} */ url) => new URL(".", url).href;
  // Until it is updated, an old version tells `keepOffline` that the asset has been used.
  const outdatedAssets = LAZY_ASSETS.filter((asset) => !cachedUrls.includes(asset.url));
  const currentUrls = [snapshotUrl, ...[...REQUIRED_ASSETS, ...LAZY_ASSETS].map(({ url }) => url)];
  for (const url of cachedUrls.filter((url) => getDirectory(url) === getDirectory(core.python.url))) {
    if (currentUrls.includes(url) || outdatedAssets.some((each) => isVersionOf(url, each))) continue;
    await cache?.delete(url);
  }
}
