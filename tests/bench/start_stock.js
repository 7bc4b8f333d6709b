// A worker that starts Pyodide, NumPy and onnxruntime-web as they are published, side by side.
// onnxruntime starts only with its first session, so it gets a graph of one node.

import * as ort from "./stock/onnxruntime-web/dist/ort.wasm.bundle.min.mjs";
import { loadPyodide } from "./stock/pyodide/pyodide.mjs";

const wheel = "WHEEL"; // start.py puts in the name of NumPy's

async function startPython() {
  const pyodide = await loadPyodide({ packages: [new URL(wheel, location).href] });
  pyodide.runPython("import numpy");
}

ort.env.wasm.numThreads = 1;
await Promise.all([startPython(), ort.InferenceSession.create("identity.onnx")]);
postMessage("ready");
