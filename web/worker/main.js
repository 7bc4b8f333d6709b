/** The module worker: runs the page's tasks in Python, several at a time. */

/** @import { Progress } from "../pixeltalk.js" */
/** @import { EngineInfo, FromWorker, ModelRequest, StartMessage, ToWorker } from "../library/rpc/protocol.js" */
import { keepOffline } from "../library/assets.js";
import { findBundledModel } from "../library/catalog.js";
import { PixeltalkError, wrapError } from "../library/errors.js";
import { MODEL_DIRECTORY } from "./file-system.js";
import { Job } from "./job.js";
import { PythonRuntime } from "./python.js";

const WARM_UP_DELAY_MS = 30;
const WARM_UP_TEXT = "Hi, 42.";

/** @type {Map<number, Job>} */
const jobs = new Map();
/** @type {Promise<PythonRuntime>} */
let runtimeReady;
/** Once true, a warm-up would only add latency. */
let synthesisRequested = false;

/** @param {FromWorker} message @param {Transferable[]} [transfer] */
const sendMessage = (message, transfer = []) => postMessage(message, { transfer });

/** @param {Progress} progress */
const reportProgress = (progress) => sendMessage({ type: "progress", progress });

/** @type {(stage: Progress["stage"]) => (loaded: number, total: number) => void} */
const createReporter = (stage) => (loaded, total) => reportProgress({ loaded, total, stage });

/** @param {Blob} file */
const readFile = (file) =>
  file
    .arrayBuffer()
    .catch((error) => Promise.reject(wrapError(error, "input", "the file cannot be read")));

/** @param {ModelRequest} request @param {Job} job */
async function loadModel(request, job) {
  const bundled = findBundledModel(request.model);
  const python = await PythonRuntime.start(request.gpu !== false, bundled, reportProgress);
  const open = () => python.callTask("load", { is_bundled: Boolean(bundled) }, MODEL_DIRECTORY);
  const openExternal = async () => {
    const { openModel } = await import("./models.js");
    return openModel(python, request, MODEL_DIRECTORY, createReporter("model"), open);
  };
  /** @type {EngineInfo} */
  const info = bundled ? { ...(await open()), model: bundled.info } : await openExternal();
  job.emitItem(JSON.stringify(info));
  // For a slow engine, a warm-up would take seconds and save only the compilation.
  if (!info.isSlow) setTimeout(warmUpEngine, WARM_UP_DELAY_MS, python);
  return python;
}

/** Compiles the code that the first sentence will run. @param {PythonRuntime} python */
async function warmUpEngine(python) {
  if (synthesisRequested) return;
  // A model that fails on this text may still read others.
  await python.callTask("stream", { options: {} }, WARM_UP_TEXT).catch(() => {});
}

/** @param {ModelRequest} request */
async function describeModel(request) {
  const bundled = findBundledModel(request.model);
  if (bundled) return bundled.info;
  const [python, models] = await Promise.all([PythonRuntime.startMinimal(), import("./models.js")]);
  return models.describeModel(python, request);
}

/** @param {unknown} error @returns {never} */
function throwStartError(error) {
  throw wrapError(error, "runtime", "the engine did not start");
}

/** @param {StartMessage} message @param {Job} job */
async function runTask({ task, fields, content }, job) {
  const request = /** @type {ModelRequest} */ (content);
  if (task === "load") await (runtimeReady = loadModel(request, job).catch(throwStartError));
  else if (task === "describe") {
    job.emitItem(JSON.stringify(await describeModel(request).catch(throwStartError)));
  } else if (task === "keep") {
    job.emitItem(JSON.stringify({ stored: await keepOffline(createReporter("download")) }));
  } else {
    synthesisRequested ||= task === "stream";
    const python = await runtimeReady;
    const argument = content instanceof Blob ? new Uint8Array(await readFile(content)) : content;
    await python.runTask(task, fields, argument, job);
  }
}

/** @param {unknown} error */
function reportCrash(error) {
  const { message } = wrapError(error, "runtime", "the engine crashed");
  sendMessage({ type: "crash", message });
}

/** @param {MessageEvent<ToWorker>} event */
onmessage = async ({ data }) => {
  if (data.type !== "start") return jobs.get(data.id)?.handleMessage(data);
  const job = new Job(data.id, sendMessage);
  jobs.set(data.id, job);
  try {
    await runTask(data, job);
    sendMessage({ type: "end", id: data.id });
  } catch (error) {
    // Python serialises its own exceptions, so any other error means that the runtime is corrupt.
    if (!(error instanceof PixeltalkError)) return reportCrash(error);
    const { code, message, reason } = error;
    sendMessage({ type: "end", id: data.id, failure: { code, message, reason } });
  } finally {
    jobs.delete(data.id);
  }
};

onunhandledrejection = ({ reason }) => reportCrash(reason);

// A terminated worker sends no message, but its lock is released.
const lock = `pixeltalk-${crypto.randomUUID()}`;
navigator.locks
  .request(lock, () => new Promise(() => sendMessage({ type: "alive", lock })))
  .catch(() => {});
