/** Starts Python and onnxruntime-web, overlapping downloads, compilation and initialisation. */

/** @import { Progress } from "../pixeltalk.js" */
/** @import { Asset } from "../library/manifest.js" */
/** @import { BundledModel } from "../library/catalog.js" */
/** @typedef {(asset: Asset) => Promise<ArrayBuffer>} TakeAsset */
import { areAllStored, loadAssets, pruneAssets } from "../library/assets.js";
import { core } from "../library/manifest.js";
import * as fileSystem from "./file-system.js";
import { startOnnxRuntime } from "./runtime/onnxruntime.js";
import { startPyodide } from "./runtime/pyodide.js";
import { createSnapshot, loadStoredSnapshot, storeSnapshot } from "./runtime/snapshot.js";

const { extractTar, MODEL_DIRECTORY, mountBlobs, PACKAGES_DIRECTORY, readTarEntries } = fileSystem;
const START_TIMEOUT_MS = 120_000;
const EMPTY_MODULE = new TextEncoder().encode("\0asm\x01\0\0\0");

/** @param {ArrayBuffer} tar @returns {[string, Uint8Array<ArrayBuffer>][]} */
const listExtensionModules = (tar) =>
  [...readTarEntries(tar)]
    .filter(([name]) => name.endsWith(".so"))
    .map(([name, content]) => [`${PACKAGES_DIRECTORY}/${name}`, content]);

/**
 * Starts loading Python and its `packages`. The downloads of `others` wait for those.
 * @param {Asset[]} packages @param {Asset[]} [others]
 * @param {(progress: Progress) => void} [onProgress]
 */
function prefetchAssets(packages, others = [], onProgress) {
  new WebAssembly.Module(EMPTY_MODULE); // fails before any download if a CSP forbids WebAssembly
  const assets = [core.python, core.stdlib, ...packages, ...others];
  /** @type {(loaded: number, total: number) => void} */
  const onBytes = (loaded, total) =>
    onProgress?.({ loaded, total, stage: loaded < total ? "download" : "start" });
  const results = loadAssets(assets, onBytes, assets.length - others.length);
  const contents = new Map(assets.map((asset, i) => [asset, results[i].then((r) => r.content)]));
  const downloaded = Promise.all(results.map(async (result) => (await result).downloaded));
  for (const promise of [downloaded, ...contents.values()]) promise.catch(() => {});
  /** Removes the content from the map, so that it can be collected. @type {TakeAsset} */
  const takeAsset = (asset) => {
    const content = /** @type {Promise<ArrayBuffer>} */ (contents.get(asset));
    contents.delete(asset);
    return content;
  };
  return { downloaded, allStored: areAllStored(results).catch(() => false), takeAsset };
}

/** @param {TakeAsset} takeAsset @param {Asset[]} packages NumPy must be first. */
async function bootPython(takeAsset, packages) {
  const tars = Promise.all(packages.map(takeAsset));
  let snapshot = loadStoredSnapshot();
  const extensions = tars.then(([numpy]) => listExtensionModules(numpy));
  const files = { wasm: takeAsset(core.python), stdlib: takeAsset(core.stdlib), extensions };
  const pyodide = await startPyodide(files, snapshot).catch(async (error) => {
    if (!(await snapshot)) throw error;
    snapshot = Promise.resolve(undefined); // an unusable snapshot must not prevent start-up
    return startPyodide(files);
  });
  for (const tar of await tars) extractTar(pyodide.FS, tar, PACKAGES_DIRECTORY);
  const isRestored = Boolean(await snapshot);
  if (!isRestored) pyodide.pyimport("site").addsitedir(PACKAGES_DIRECTORY);
  return { pyodide, isRestored };
}

/** Omits the English data and onnxruntime. */
export function startMinimalRuntime() {
  const packages = [core.numpy, core.pixeltalk];
  return bootPython(prefetchAssets(packages).takeAsset, packages);
}

/**
 * Also installs `model` at MODEL_DIRECTORY.
 * @param {BundledModel | undefined} model @param {(progress: Progress) => void} onProgress
 */
export async function startFullRuntime(model, onProgress) {
  const packages = [core.numpy, core.pixeltalk, core.english];
  const others = [core.ort, ...(model ? [model.tar, ...Object.values(model.large).flat()] : [])];
  // Python is the slowest to start, so it boots while the others download.
  const { takeAsset, downloaded, allStored } = prefetchAssets(packages, others, onProgress);
  const startPython = async () => {
    const { pyodide, isRestored } = await bootPython(takeAsset, packages);
    if (!isRestored) pyodide.pyimport("pixeltalk.warm_up").warm_up_frontend();
    if (model) await installModel(pyodide.FS, model, takeAsset);
    if (isRestored) return pyodide;
    if (model) pyodide.pyimport("pixeltalk.warm_up").warm_up_model(MODEL_DIRECTORY);
    const snapshot = createSnapshot(pyodide);
    allStored.then((all) => (all ? storeSnapshot(snapshot) : undefined)); // assets get quota first
    return pyodide;
  };
  /** @type {Promise<never>} */
  const timeout = new Promise((_, reject) => {
    const error = new Error(`start-up exceeded its timeout of ${START_TIMEOUT_MS} ms`);
    downloaded.then(() => setTimeout(reject, START_TIMEOUT_MS, error), reject);
  });
  const started = Promise.all([startPython(), startOnnxRuntime(takeAsset(core.ort))]);
  const [pyodide, ort] = await Promise.race([started, timeout]);
  // Only a newly downloaded version prunes: an old one may run while its update is waiting.
  if ((await downloaded).includes(true)) pruneAssets().catch(() => {});
  return { pyodide, ort };
}

/** @param {any} FS @param {BundledModel} model @param {TakeAsset} takeAsset */
async function installModel(FS, { tar, large }, takeAsset) {
  const archive = await takeAsset(tar);
  if (!Object.keys(large).length) return extractTar(FS, archive, MODEL_DIRECTORY);
  const files = new Map();
  for (const [path, content] of readTarEntries(archive)) files.set(path, new Blob([content]));
  for (const [path, parts] of Object.entries(large)) {
    files.set(path, new Blob(await Promise.all(parts.map(takeAsset))));
  }
  mountBlobs(FS, files, MODEL_DIRECTORY);
}
