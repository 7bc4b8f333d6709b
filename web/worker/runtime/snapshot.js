/**
 * Snapshots of Python's initialised memory, which later visits restore. They extend Pyodide's
 * private snapshots, and omit zero pages.
 *
 * Layout: uint32 sizes of the header, the memory and the function table; Pyodide's header; one
 * flag byte per page; the flagged pages.
 */

/** @import { Pyodide } from "./pyodide.js" */
import { openCache } from "../../library/assets.js";
import { checksum } from "../../library/digests.js";
import { snapshotUrl } from "../../library/manifest.js";

const PAGE_BYTES = 4096;
const PREFIX_BYTES = 12;

/** @param {Int32Array} words @param {number} page */
function isPageUsed(words, page) {
  const end = ((page + 1) * PAGE_BYTES) / 4;
  for (let offset = (page * PAGE_BYTES) / 4; offset < end; offset++) if (words[offset]) return true;
  return false;
}

/** A snapshot excludes the function table, so its size must match. @param {any} emscripten */
function countFunctions({ wasmTable }) {
  let count = wasmTable.length;
  while (!wasmTable.get(count - 1)) count--; // importing ctypes leaves an empty slot
  return count;
}

/**
 * Excludes the file system. Throws if Python references a JavaScript object other than Pyodide's.
 * @param {Pyodide} pyodide
 */
export function createSnapshot({ _api, _module }) {
  // As an option of `loadPyodide`, this would put `js` behind a proxy for the rest of the visit.
  _api.config._makeSnapshot = true;
  const { buffer } = _api.makeSnapshot();
  const headerBytes = new Uint32Array(buffer)[1];
  const words = new Int32Array(buffer, headerBytes);
  const pages = Array.from({ length: words.byteLength / PAGE_BYTES }, (_, page) => page);
  const flags = Uint8Array.from(pages, (page) => Number(isPageUsed(words, page)));
  const used = pages.filter((page) => flags[page]);
  const start = PREFIX_BYTES + headerBytes + flags.length;
  const snapshot = new Uint8Array(start + used.length * PAGE_BYTES);
  new Uint32Array(snapshot.buffer, 0, 3).set([headerBytes, words.byteLength, countFunctions(_module)]);
  snapshot.set(new Uint8Array(buffer, 0, headerBytes), PREFIX_BYTES);
  snapshot.set(flags, PREFIX_BYTES + headerBytes);
  for (const [index, page] of used.entries()) {
    const content = new Uint8Array(buffer, headerBytes + page * PAGE_BYTES, PAGE_BYTES);
    snapshot.set(content, start + index * PAGE_BYTES);
  }
  return snapshot.buffer;
}

/** Pyodide reads the header as a snapshot with no memory. @param {ArrayBuffer} snapshot */
export const getSnapshotHeader = (snapshot) =>
  new Uint8Array(snapshot.slice(PREFIX_BYTES, PREFIX_BYTES + new Uint32Array(snapshot, 0, 1)[0]));

/** @param {any} emscripten Pyodide's module, before Python has run. @param {ArrayBuffer} snapshot */
export function restoreMemory(emscripten, snapshot) {
  const [headerBytes, memoryBytes, functionCount] = new Uint32Array(snapshot, 0, 3);
  if (functionCount !== countFunctions(emscripten)) throw new Error("the snapshot does not fit");
  const flags = new Uint8Array(snapshot, PREFIX_BYTES + headerBytes, memoryBytes / PAGE_BYTES);
  const heapEnd = emscripten._sbrk(0); // memory above this address is zero
  if (!emscripten.growMemory(memoryBytes)) throw new Error("there is too little memory");
  const memory = emscripten.HEAPU8;
  let sourceOffset = flags.byteOffset + flags.length;
  for (const [page, flag] of flags.entries()) {
    const offset = page * PAGE_BYTES;
    if (flag) memory.set(new Uint8Array(snapshot, sourceOffset, PAGE_BYTES), offset);
    else if (offset < heapEnd) memory.fill(0, offset, offset + PAGE_BYTES);
    sourceOffset += flag * PAGE_BYTES;
  }
}

/** Pyodide adapts to the browser, so a snapshot is valid for one user agent only. */
const computeSeal = (/** @type {ArrayBuffer} */ snapshot) =>
  `${checksum(snapshot)} ${encodeURI(navigator.userAgent)}`;

/** Resolves to undefined if the snapshot is missing, corrupt or from another user agent. */
export async function loadStoredSnapshot() {
  try {
    const response = await (await openCache())?.match(snapshotUrl);
    if (!response) return undefined;
    const snapshot = await response.arrayBuffer();
    return response.headers.get("Seal") === computeSeal(snapshot) ? snapshot : undefined;
  } catch {
    return undefined;
  }
}

/** Never rejects, since a snapshot is only an optimisation. @param {ArrayBuffer} snapshot */
export async function storeSnapshot(snapshot) {
  try {
    const headers = { Seal: computeSeal(snapshot) };
    await (await openCache())?.put(snapshotUrl, new Response(snapshot, { headers }));
  } catch {
    // Storage is full or denied.
  }
}
