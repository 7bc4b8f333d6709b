/** Starts Pyodide from files in memory. */

import { importModule } from "../../library/assets.js";
import { lockFile, modules } from "../../library/manifest.js";
import { getSnapshotHeader, restoreMemory } from "./snapshot.js";

/**
 * @typedef {object} Pyodide The members that the worker uses.
 * @property {any} FS Emscripten's file system.
 * @property {(name: string) => any} pyimport
 * @property {any} _api
 * @property {any} _module
 */

/**
 * @typedef {object} PyodideFiles
 * @property {Promise<ArrayBuffer>} wasm
 * @property {Promise<ArrayBuffer>} stdlib
 * @property {Promise<[string, Uint8Array<ArrayBuffer>][]>} extensions Compiled modules, by path.
 */

const INDEX_URL = "pixeltalk:/";

/**
 * webpack and Turbopack start this script as a classic worker. Pyodide runs in one when it is given
 * `createPyodideModule`, but refuses to if its probe, `importScripts` of a data: URL, succeeds.
 */
function rejectClassicWorkerProbe() {
  const { importScripts } = globalThis;
  globalThis.importScripts = (...urls) => {
    if (urls[0] === "data:text/javascript,") throw new TypeError("data: scripts are not imported");
    importScripts(...urls);
  };
}
rejectClassicWorkerProbe();

/**
 * Pyodide fetches its own files, and hangs if instantiation fails. To handle both, `fetch` and
 * `WebAssembly.instantiateStreaming` are patched until it has loaded.
 * @param {PyodideFiles} parts
 * @param {Promise<ArrayBuffer | undefined>} [storedSnapshot] From `createSnapshot`.
 * @returns {Promise<Pyodide>}
 */
export async function startPyodide(parts, storedSnapshot) {
  const [loader, python, module, stdlib, extensions, snapshot] = await Promise.all([
    importModule(modules.loader),
    importModule(modules.python),
    parts.wasm.then((wasm) => WebAssembly.compile(wasm)),
    parts.stdlib,
    parts.extensions,
    storedSnapshot,
  ]);
  const files = new Map(extensions).set("python_stdlib.zip", new Uint8Array(stdlib));
  const createPyodideModule = async (/** @type {any} */ settings) => {
    // Linked before Python runs, they have the same addresses on every start.
    settings.dynamicLibraries = extensions.map(([path]) => path);
    const emscripten = await python.default(settings);
    if (snapshot) restoreMemory(emscripten, snapshot);
    return emscripten;
  };
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  try {
    return await new Promise((resolve, reject) => {
      globalThis.fetch = async (url, options) =>
        String(url).startsWith(INDEX_URL)
          ? new Response(files.get(String(url).slice(INDEX_URL.length)))
          : fetch(url, options);
      WebAssembly.instantiateStreaming = async (_, imports) => {
        const instance = WebAssembly.instantiate(module, imports);
        instance.catch(reject);
        return { module, instance: await instance };
      };
      const options = {
        indexURL: INDEX_URL,
        env: { PYTHONHASHSEED: "0" },
        lockFileContents: lockFile,
        createPyodideModule,
        _loadSnapshot: snapshot && getSnapshotHeader(snapshot),
      };
      loader.loadPyodide(options).then((/** @type {Pyodide} */ pyodide) => {
        delete pyodide._api.config.createPyodideModule; // its closure retains the snapshot
        resolve(pyodide);
      }, reject);
    });
  } finally {
    files.clear();
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}
