/** The worker's Python interpreter, and the services that hosts/browser.py calls. */

/** @import { Pyodide } from "./runtime/pyodide.js" */
import { loadAsset } from "../library/assets.js";
import { PixeltalkError } from "../library/errors.js";
import { bundledFiles, bundles } from "../library/manifest.js";
import { extractTar, mountBlobs, PACKAGES_DIRECTORY } from "./file-system.js";
import { Job } from "./job.js";
import { startGpu } from "./runtime/onnxruntime.js";
import { startFullRuntime, startMinimalRuntime } from "./start.js";

export class PythonRuntime {
  #pyodide;
  #runTask;

  /** @param {{ pyodide: Pyodide, ort?: any }} runtime @param {boolean} [useGpu] */
  constructor({ pyodide, ort }, useGpu) {
    this.#pyodide = pyodide;
    /** @type {ReturnType<typeof startGpu> | undefined} */ let gpu;
    const pixeltalkWorker = {
      getGpu: async () => (useGpu ? (gpu ??= startGpu(ort)) : undefined),
      installBundle: (/** @type {string} */ name) => this.#installBundle(name),
      loadBundledFile: async (/** @type {string} */ path) =>
        Object.hasOwn(bundledFiles, path) ? loadAsset(bundledFiles[path]) : undefined,
    };
    Object.assign(globalThis, { ort, pixeltalkWorker });
    this.#clearImportCache();
    this.#runTask = pyodide.pyimport("pixeltalk.bridge").Bridge().run_task;
  }

  /** Starts a runtime that can plan a download, but not synthesise. */
  static async startMinimal() {
    return new PythonRuntime(await startMinimalRuntime());
  }

  /** @param {boolean} useGpu @param {Parameters<typeof startFullRuntime>} parameters */
  static async start(useGpu, ...parameters) {
    return new PythonRuntime(await startFullRuntime(...parameters), useGpu);
  }

  /** @param {string} directory @param {Map<string, Blob>} files */
  mountBlobs(directory, files) {
    mountBlobs(this.#pyodide.FS, files, directory);
  }

  /** @param {string} task @param {string} fields @param {unknown} content @param {Job} job */
  async runTask(task, fields, content, job) {
    if (job.cancelled) return;
    job.resetClock();
    const failure = await this.#runTask(task, fields, content, job);
    if (!failure) return;
    const { code, message, reason } = JSON.parse(failure);
    throw new PixeltalkError(code, message, { reason });
  }

  /**
   * Runs a task for the worker itself, and resolves to its last item.
   * @param {string} task @param {object} fields @param {unknown} content
   */
  async callTask(task, fields, content) {
    /** @type {any} */ let lastItem;
    const job = new Job(0, (message) => {
      if (message.type !== "item") return;
      lastItem = message.item;
      queueMicrotask(() => job.handleMessage({ type: "ack", id: 0, items: 1 }));
    });
    await this.runTask(task, JSON.stringify(fields), content, job);
    return lastItem;
  }

  /** @param {string} name */
  async #installBundle(name) {
    if (!bundles[name]) return; // it declares only `files`
    extractTar(this.#pyodide.FS, await loadAsset(bundles[name]), PACKAGES_DIRECTORY);
    this.#clearImportCache();
  }

  /** Python caches each directory's listing. */
  #clearImportCache() {
    const cache = this.#pyodide.pyimport("sys").path_importer_cache;
    for (const path of [...cache]) if (path.startsWith(PACKAGES_DIRECTORY)) cache.delete(path);
  }
}
