/**
 * Downloaded models. Each has its own cache, which site updates do not modify. It holds files by
 * SHA-256, and a record that lists their digests once the model has loaded.
 */

/** @import { ModelInfo } from "../../pixeltalk.js" */
/** @import { DownloadPlan } from "../rpc/protocol.js" */
import { findBundledModel, toModelInfo } from "../catalog.js";
import { wrapError } from "../errors.js";
import { known, models } from "../manifest.js";

/**
 * @typedef {object} ModelRecord
 * @property {DownloadPlan} plan
 * @property {string[]} aliases The spellings of its source that callers have used.
 * @property {string[]} [digests] The SHA-256 of each of the plan's files.
 */

const CACHE_PREFIX = "pixeltalk-model-v1 ";
// Caches take only URLs as keys. This host is never contacted.
const KEY_PREFIX = "https://pixeltalk.invalid/";

/** @param {unknown} error @param {string} name */
const toStorageError = (error, name) =>
  error instanceof DOMException && error.name === "QuotaExceededError"
    ? wrapError(error.message, "storage", `this device has no room for ${name}`)
    : wrapError(error, "storage", `${name} cannot be stored`);

export class ModelCache {
  #cache;
  #source;

  /** @param {Cache} cache @param {string} source */
  constructor(cache, source) {
    this.#cache = cache;
    this.#source = source;
  }

  /** Resolves to undefined if storage is denied. @param {string} source */
  static async open(source) {
    try {
      return new ModelCache(await caches.open(CACHE_PREFIX + source), source);
    } catch (error) {
      if (error instanceof DOMException && error.name === "QuotaExceededError") {
        throw toStorageError(error, source);
      }
      return undefined;
    }
  }

  /** @param {string} digest */
  async getFile(digest) {
    return (await this.#cache.match(KEY_PREFIX + digest))?.blob().catch(() => undefined);
  }

  /** @param {string} digest @param {Blob} content */
  putFile(digest, content) {
    return this.#putEntry(digest, content);
  }

  /** @param {ModelRecord} record */
  putRecord(record) {
    return this.#putEntry("record", JSON.stringify(record));
  }

  /** @param {string} key @param {Blob | string} content */
  async #putEntry(key, content) {
    try {
      await this.#cache.put(KEY_PREFIX + key, new Response(content));
    } catch (error) {
      throw toStorageError(error, this.#source);
    }
  }

  /** Deletes other files, and the cache if none remains. @param {string[]} digests */
  async retainFiles(digests) {
    const cachedDigests = await listDigests(this.#cache);
    if (!cachedDigests.some((digest) => digests.includes(digest))) return deleteModel(this.#source);
    for (const digest of cachedDigests) {
      if (!digests.includes(digest)) await this.#cache.delete(KEY_PREFIX + digest);
    }
  }
}

/** @param {Cache} cache */
async function listDigests(cache) {
  const keys = (await cache.keys()).map(({ url }) => url.slice(KEY_PREFIX.length));
  return keys.filter((key) => key !== "record");
}

/** `complete` is whether the model has loaded once, and all its files are still cached. */
async function listRecords() {
  /** @type {(ModelRecord & { complete: boolean })[]} */
  const records = [];
  try {
    for (const cacheName of (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX))) {
      const response = await caches.match(`${KEY_PREFIX}record`, { cacheName });
      /** @type {ModelRecord | undefined} */
      const record = await response?.json().catch(() => undefined);
      if (!record?.plan) continue;
      const cachedDigests = await listDigests(await caches.open(cacheName));
      const complete = record.digests?.every((digest) => cachedDigests.includes(digest)) ?? false;
      records.push({ ...record, complete });
    }
  } catch {
    // Storage is denied, so there are no records.
  }
  return records;
}

/** @param {string} source */
export async function findModelRecord(source) {
  return (await listRecords()).find(({ plan, aliases }) => [plan.source, ...aliases].includes(source));
}

/** @param {string} source As `ModelInfo` gives it. */
export async function deleteModel(source) {
  try {
    await caches.delete(CACHE_PREFIX + source);
  } catch (error) {
    throw wrapError(error, "storage", `${source} cannot be deleted`);
  }
}

/** @returns {Promise<ModelInfo[]>} */
export async function listModels() {
  const stored = (await listRecords()).map(({ plan, complete }) =>
    toModelInfo(plan, complete ? "kept" : "partial"),
  );
  const bundled = Object.keys(models).flatMap((name) => findBundledModel(name)?.info ?? []);
  const knownModels = known.filter(({ source }) => !findBundledModel(source));
  const listed = [...bundled, ...knownModels.map((model) => toModelInfo(model, "absent")), ...stored];
  return [...new Map(listed.map((info) => [info.source, info])).values()];
}
