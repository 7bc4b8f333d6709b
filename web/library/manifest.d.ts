// `pixeltalk site` writes manifest.js.

import type { ModelDescription } from "./rpc/protocol.js";

/** A compressed, content-addressed file. */
export interface Asset {
  url: string;
  /** The compressed size. */
  bytes: number;
  /** Of the decompressed content. */
  sha256: string;
}

/** Pyodide's, with no packages. */
export const lockFile: object;
/** URLs of the runtimes' JavaScript. */
export const modules: Record<"loader" | "python" | "ort", string>;
export const core: Record<"python" | "stdlib" | "numpy" | "pixeltalk" | "english" | "ort", Asset>;
/** The cache key of this version's snapshot of Python. The site has no such file. */
export const snapshotUrl: string;
/** The archive of each `Bundle` of bundles.py, by name. */
export const bundles: Record<string, Asset>;
/** The names of the bundles that are cached for offline use even if unused. */
export const offlineBundles: string[];
/** The `files` of all bundles, by their path under models/. */
export const bundledFiles: Record<string, Asset>;
export const mediabunnyUrl: string;
/** onnxruntime-web's WebGPU build. */
export const webgpu: { module: string; wasm: Asset };
/** The first is the default. Each is a tar, and `large` has its big files in parts. */
export const models: Record<
  string,
  Asset & Omit<ModelDescription, "name" | "size"> & { large: Record<string, Asset[]> }
>;
/** The document formats. Suffixes are lower case, with the dot. */
export const formats: { name: string; suffixes: string[] }[];
/** The pinned models of the hub. */
export const known: ModelDescription[];
