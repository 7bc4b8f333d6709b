/** Separates the model's options from the others, in a form that `postMessage` can clone. */

/** @import { ModelOptions, ModelSource } from "../pixeltalk.js" */
/** @import { ModelRequest } from "./rpc/protocol.js" */
import { PixeltalkError } from "./errors.js";

/** Python's `is_remote`, plus a cached directory's `folder:`. @param {string} source */
export const isExternalSource = (source) => /^(hf:|https?:\/\/|folder:)/i.test(source);

/** The worker would resolve `url` against its own script. @param {string | URL} url */
function resolveUrl(url) {
  try {
    return new URL(url, Reflect.get(globalThis, "document")?.baseURI).href;
  } catch {
    return String(url);
  }
}

/** @param {ModelSource} model @returns {ModelRequest["model"]} */
function toCloneable(model) {
  if (typeof model !== "object" || model instanceof URL) {
    return /^(?!hf:|folder:).*\//i.test(String(model)) ? resolveUrl(String(model)) : String(model);
  }
  if ("kind" in model && model.kind === "directory") {
    return /** @type {FileSystemDirectoryHandle} */ (model);
  }
  const entries = Symbol.iterator in model ? [...model] : Object.entries(model);
  return entries.map((entry) => {
    if (entry instanceof File) return [entry.webkitRelativePath || entry.name, entry];
    if (entry?.[1] instanceof Blob) return [String(entry[0]), entry[1]];
    throw new PixeltalkError("model", "a model's folder must be given as files, or blobs by path");
  });
}

/**
 * @template {Omit<ModelOptions, "signal" | "onProgress">} T @param {T} options
 * @returns {[ModelRequest, Omit<T, keyof ModelRequest>]}
 */
export function splitOptions({ model, hub, download, keep, gpu, ...rest }) {
  const source = model == null ? undefined : toCloneable(model);
  return [{ model: source, hub: hub ? resolveUrl(hub) : undefined, download, keep, gpu }, rest];
}
