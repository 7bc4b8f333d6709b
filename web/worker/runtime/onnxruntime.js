/** Starts onnxruntime-web: its plain build always, and its WebGPU build where that is of use. */

import { importModule, loadAsset } from "../../library/assets.js";
import { modules, webgpu } from "../../library/manifest.js";

/** A serialised ONNX model with one node, y = Identity(x). */
const IDENTITY_MODEL = "CAg6LwoQCgF4EgF5IghJZGVudGl0eRIBZ1oLCgF4EgYKBAgBEgBiCwoBeRIGCgQIARIAQgQKABAR";

/** @param {string} script @param {Promise<BufferSource>} wasm */
async function importBuild(script, wasm) {
  const ort = await importModule(script);
  ort.env.wasm.numThreads = 1; // threads need headers that static hosts do not send
  ort.env.wasm.wasmBinary = await wasm;
  return ort;
}

/**
 * onnxruntime compiles its module with the first session, so one is created while Python starts.
 * @param {Promise<ArrayBuffer>} wasm
 */
export async function startOnnxRuntime(wasm) {
  const ort = await importBuild(modules.ort, wasm);
  const model = Uint8Array.from(atob(IDENTITY_MODEL), (character) => character.charCodeAt(0));
  await (await ort.InferenceSession.create(model, { graphOptimizationLevel: "disabled" })).release();
  ort.env.wasm.wasmBinary = undefined;
  return ort;
}

/** Resolves to undefined if WebGPU is unusable. @param {any} wasmOrt */
export async function startGpu(wasmOrt) {
  const { userAgent, gpu } = /** @type {{ userAgent: string, gpu?: any }} */ (navigator);
  // onnxruntime's WebGPU build leaks memory on WebKit, which every iOS browser uses.
  if (userAgent.includes("AppleWebKit") && !userAgent.includes("Chrome/")) return undefined;
  try {
    if (!(await gpu?.requestAdapter())) return undefined;
    const wasm = loadAsset(webgpu.wasm);
    const starting = importBuild(webgpu.module, wasm);
    const [ort, { GpuRuntime }] = await Promise.all([starting, import("./gpu.js"), wasm]);
    return new GpuRuntime(ort, wasmOrt);
  } catch (error) {
    console.warn(`pixeltalk: WebGPU did not start, so WebAssembly takes over: ${error}`);
    return undefined;
  }
}
