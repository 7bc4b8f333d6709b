/**
 * Loads external models. Python lists and verifies a source's files; this module downloads, hashes
 * and caches them, as blobs that never enter Python's heap.
 */

/** @import { ModelInfo } from "../pixeltalk.js" */
/** @import { ModelRequest, DownloadPlan } from "../library/rpc/protocol.js" */
/** @import { PythonRuntime } from "./python.js" */
/** @typedef {{ plan: DownloadPlan, local?: Map<string, Blob> }} Source `local` is a picked directory's files. */
import { acquireLock } from "../library/assets.js";
import { toModelInfo } from "../library/catalog.js";
import { sha256 } from "../library/digests.js";
import { downloadBlob } from "../library/storage/download.js";
import { PixeltalkError, wrapError } from "../library/errors.js";
import { ModelCache, findModelRecord } from "../library/storage/model-cache.js";
import { readDirectory } from "./directory.js";
import { downloadFromMirrors, resolvePlan } from "./fallback.js";

const MAX_CONCURRENT_DOWNLOADS = 3;
const HEAD_BYTE_COUNT = 512; // model_store/integrity.py
const PICKED_DIRECTORY = "/chosen/";
// The HTTP cache could return a corrupt copy, and would store a duplicate.
const REQUEST_OPTIONS = /** @type {const} */ ({ cache: "no-store", referrerPolicy: "no-referrer" });

/** @type {Promise<unknown>} */
let hashQueue = Promise.resolve();

/** WebCrypto reads a whole file into memory, so calls are serialised. @param {Blob} file */
function hashBlob(file) {
  const digest = hashQueue.then(async () => sha256(await file.arrayBuffer()));
  hashQueue = digest.catch(() => {});
  return digest;
}

/** Requests metadata for Python. @param {string} method @param {string} url @param {number} limit */
async function sendRequest(method, url, limit) {
  try {
    const { status, headers, body } = await downloadBlob(url, { ...REQUEST_OPTIONS, method, limit });
    return { status, headers: [...headers], body: new Uint8Array(await body.arrayBuffer()) };
  } catch (error) {
    return { status: 0, errorMessage: /** @type {Error} */ (error).message };
  }
}

/** @param {PythonRuntime} python @param {Exclude<ModelRequest["model"], string | undefined>} directory */
async function planDirectory(python, directory) {
  const { name, files } = await readDirectory(directory);
  try {
    python.mountBlobs(PICKED_DIRECTORY + name, files);
    /** @type {DownloadPlan} */
    const plan = await python.callTask("plan", { source: PICKED_DIRECTORY + name }, sendRequest);
    for (const file of plan.files) {
      const content = files.get(file.path);
      if (!content) throw new PixeltalkError("model", `${name}/${file.path} is missing`);
      file.sha256 ??= await hashBlob(content);
    }
    // The digest distinguishes directories of the same name.
    const digest = await sha256(new TextEncoder().encode(JSON.stringify(plan.files)));
    return { plan: { ...plan, source: `folder:${name}@${digest.slice(0, 12)}` }, local: files };
  } catch (error) {
    throw toModelError(error, "the folder", PICKED_DIRECTORY, "");
  }
}

/**
 * Wraps `cause`, and replaces the internal `path` in its message with `name`.
 * @param {unknown} cause @param {string} subject @param {string} path @param {string} name
 */
function toModelError(cause, subject, path, name) {
  const error = wrapError(cause, "model", `${subject} cannot be read`);
  error.message = error.message.replaceAll(path, () => name);
  return error;
}

/** @param {PythonRuntime} python @param {ModelRequest} request @returns {Promise<Source>} */
async function resolveSource(python, { model = "", hub, download }) {
  if (typeof model !== "string") return planDirectory(python, model);
  const fetchPlan = async () => {
    if (download === false || model.startsWith("folder:")) {
      throw new PixeltalkError("model", `${model} is not on this device`);
    }
    return python.callTask("plan", { source: model, hub }, sendRequest);
  };
  return { plan: await resolvePlan(fetchPlan, await findModelRecord(model)) };
}

/** @param {PythonRuntime} python @param {ModelRequest} request @returns {Promise<ModelInfo>} */
export async function describeModel(python, request) {
  const { plan } = await resolveSource(python, request);
  const record = await findModelRecord(plan.source);
  if (!record) return toModelInfo(plan, "absent");
  return toModelInfo(plan, record.complete && hasSameFiles(record.plan, plan) ? "kept" : "partial");
}

/** @param {DownloadPlan} plan @param {DownloadPlan} other */
const hasSameFiles = (plan, other) => JSON.stringify(plan.files) === JSON.stringify(other.files);

/** Calls `callback` for each item, a few at a time. The first error aborts the others.
 * @template T @param {T[]} items @param {(item: T, signal: AbortSignal) => Promise<void>} callback
 */
async function forEachConcurrently(items, callback) {
  const queue = items.values();
  const controller = new AbortController();
  const drainQueue = async () => {
    for (const item of queue) {
      if (controller.signal.aborted) return;
      await callback(item, controller.signal).catch((error) => controller.abort(error));
    }
  };
  await Promise.all(Array.from({ length: MAX_CONCURRENT_DOWNLOADS }, drainQueue));
  controller.signal.throwIfAborted();
}

/**
 * Returns the plan's verified files, from the cache where it has an intact copy.
 * @param {PythonRuntime} python @param {Source} source @param {ModelCache | undefined} cache
 * @param {(string | null)[]} expected Each file's hash, where it is known.
 * @param {(loaded: number, total: number) => void} onBytes
 */
async function loadFiles(python, { plan, local }, cache, expected, onBytes) {
  /** @type {Map<string, Blob>} */ const files = new Map();
  /** @type {string[]} */ const digests = [];
  const byteCounts = plan.files.map(() => 0);
  await forEachConcurrently([...plan.files.entries()], async ([index, file], signal) => {
    const report = (/** @type {number} */ bytes) => {
      byteCounts[index] = Math.max(byteCounts[index], bytes);
      const loaded = byteCounts.reduce((sum, each) => sum + each);
      onBytes(loaded, Math.max(loaded, plan.size));
    };
    let digest = expected[index] ?? "";
    let content = digest ? await cache?.getFile(digest) : undefined;
    if (!content || (await hashBlob(content).catch(() => "")) !== digest) {
      const verify = async (/** @type {Blob} */ blob) => {
        digest = await hashBlob(blob);
        const head = new Uint8Array(await blob.slice(0, HEAD_BYTE_COUNT).arrayBuffer());
        const label = `${local ? plan.name : plan.source}/${file.path}`;
        await python.callTask("verify", { label, file, size: blob.size, digest }, head);
        return blob;
      };
      const options = { ...REQUEST_OPTIONS, limit: file.size ?? undefined, onBytes: report, signal };
      const picked = local?.get(file.path);
      if (picked) content = await verify(picked);
      else content = await downloadFromMirrors(plan, file.path, options, verify);
      await cache?.putFile(digest, content);
      content = (await cache?.getFile(digest)) ?? content; // the cached blob is backed by disk
    }
    files.set(file.path, content);
    digests[index] = digest;
    report(content.size);
  });
  return { files, digests };
}

/**
 * Mounts the model's files at `directory`, and records the model as cached if `open` succeeds.
 * @template T
 * @param {PythonRuntime} python @param {ModelRequest} request @param {string} directory
 * @param {(loaded: number, total: number) => void} onBytes @param {() => Promise<T>} open
 */
export async function openModel(python, request, directory, onBytes, open) {
  const source = await resolveSource(python, request);
  const { plan } = source;
  const releaseLock = await acquireLock(`pixeltalk-model ${plan.source}`);
  try {
    const previous = await findModelRecord(plan.source);
    const unchanged = previous && hasSameFiles(previous.plan, plan) ? previous.digests : undefined;
    const pinned = plan.files.map(({ sha256 }) => sha256);
    const keep = request.keep !== false || unchanged;
    const cache = keep ? await ModelCache.open(plan.source) : undefined;
    const newAliases = typeof request.model === "string" ? [request.model] : [];
    const aliases = [...new Set([...(previous?.aliases ?? []), ...newAliases])];
    // On failure, retain the previous version, or else the files with a known hash for a retry.
    let retainedDigests = previous?.complete ? previous.digests : undefined;
    try {
      if (!retainedDigests) await cache?.putRecord({ plan, aliases });
      const loading = loadFiles(python, source, cache, unchanged ?? pinned, onBytes);
      const { files, digests } = await loading.catch((error) => {
        if (error.code !== "storage") retainedDigests ??= pinned.flatMap((digest) => digest ?? []);
        throw error;
      });
      python.mountBlobs(directory, files);
      const opened = await open();
      const isCurrent = String([aliases, digests]) === String([previous?.aliases, unchanged]);
      if (!previous?.complete || !isCurrent) await cache?.putRecord({ plan, aliases, digests });
      retainedDigests = digests;
      return { ...opened, model: toModelInfo(plan, cache ? "kept" : "absent") };
    } catch (error) {
      throw toModelError(error, plan.name, directory, plan.name);
    } finally {
      await cache?.retainFiles(retainedDigests ?? []).catch(() => {});
    }
  } finally {
    releaseLock();
  }
}
