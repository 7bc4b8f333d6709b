/** The models that the site bundles, and the conversion of any model to `ModelInfo`. */

/** @import { ModelInfo } from "../pixeltalk.js" */
/** @import { Asset } from "./manifest.js" */
/** @import { ModelDescription, ModelRequest } from "./rpc/protocol.js" */
/** @typedef {{ info: ModelInfo, tar: Asset, large: Record<string, Asset[]> }} BundledModel */
import { PixeltalkError } from "./errors.js";
import { models } from "./manifest.js";
import { isExternalSource } from "./model-request.js";

/** @param {ModelDescription} description @param {ModelInfo["state"]} state @returns {ModelInfo} */
export function toModelInfo({ source, name, kind, size, licence, terms, ...rest }, state) {
  const voices = rest.voices.map((voice) => (typeof voice === "string" ? { name: voice } : voice));
  return { source, name, kind, size, licence, licenceUrl: rest.licence_url, terms, voices, state };
}

/**
 * Returns undefined for an external model.
 * @param {ModelRequest["model"]} model @returns {BundledModel | undefined}
 */
export function findBundledModel(model = Object.keys(models)[0]) {
  // The site may have bundled the model from this source.
  const name = Object.keys(models).find((key) => model && models[key].source === model) ?? model;
  if (typeof name !== "string" || isExternalSource(name)) return undefined;
  if (!Object.hasOwn(models, name)) {
    const choices = `${Object.keys(models).join(", ")}, hf:OWNER/REPO, a URL or a folder's files`;
    throw new PixeltalkError("model", `unknown model ${JSON.stringify(name)}: give ${choices}`);
  }
  const tar = models[name];
  const size = [tar, ...Object.values(tar.large).flat()].reduce((sum, asset) => sum + asset.bytes, 0);
  return { info: toModelInfo({ ...tar, source: name, name, size }, "bundled"), tar, large: tar.large };
}
