/**
 * Runs large graphs on WebGPU. After any error they run on WebAssembly, which recomputes the lost
 * GPU tensors from their feeds.
 */

/**
 * @typedef {any} Tensor onnxruntime's.
 * @typedef {Record<string, Tensor>} Tensors
 */

// GPUBufferUsage's STORAGE, COPY_SRC and COPY_DST.
const BUFFER_USAGE = 0x80 | 0x4 | 0x8;

export class GpuRuntime {
  /** Once true, the GPU is no longer used. */
  failed = false;
  #ort;
  #wasmOrt;
  /** @type {any} */ #device;
  #busy = false;
  /** @type {(() => void)[]} */ #pendingReleases = [];
  /** GPU copies of reusable tensors, made on first use. @type {WeakMap<Tensor, Tensor>} */
  #copies = new WeakMap();
  /** Recomputes each output on WebAssembly. @type {WeakMap<Tensor, () => Promise<Tensor>>} */
  #fallbacks = new WeakMap();

  /** @param {any} ort onnxruntime-web's WebGPU build. @param {any} wasmOrt Its plain one. */
  constructor(ort, wasmOrt) {
    this.#ort = ort;
    this.#wasmOrt = wasmOrt;
  }

  /**
   * Returns an onnxruntime-like session, whose `run` downloads the first `arrayCount` outputs.
   * @param {() => Uint8Array} readModel Returns the ONNX file, which is not retained.
   */
  async createSession(readModel) {
    /** @type {any} */ let wasmSession;
    const getWasmSession = async () =>
      (wasmSession ??= await this.#wasmOrt.InferenceSession.create(readModel()));
    const gpuSession = await this.#tryOnGpu(() => this.#createGpuSession(readModel()));

    /** @param {Tensors} feeds @returns {Promise<Tensors>} */
    const runOnWasm = async (feeds) => {
      /** @type {Tensors} */
      const cpuFeeds = {};
      for (const [name, tensor] of Object.entries(feeds)) {
        cpuFeeds[name] = (await this.#fallbacks.get(tensor)?.()) ?? tensor;
      }
      return (await getWasmSession()).run(cpuFeeds);
    };
    return {
      outputNames: (gpuSession ?? (await getWasmSession())).outputNames,
      run: async (/** @type {Tensors} */ feeds, /** @type {number} */ arrayCount) => {
        const outputs = await this.#tryOnGpu(() => this.#runOnGpu(gpuSession, feeds, arrayCount));
        if (!outputs) return runOnWasm(feeds);
        /** @type {Promise<Tensors>} */ let recomputed;
        for (const name of gpuSession.outputNames.slice(arrayCount)) {
          const recompute = async () => (await (recomputed ??= runOnWasm(feeds)))[name];
          this.#fallbacks.set(outputs[name], recompute);
        }
        return outputs;
      },
      release: async () => {
        await this.#tryOnGpu(() => gpuSession.release());
        await wasmSession?.release();
      },
    };
  }

  /** Caches a GPU copy of `tensor` on its first use. @param {Tensor} tensor */
  markReusable(tensor) {
    if (tensor.type === "float32" && tensor.size) this.#copies.set(tensor, undefined);
  }

  /** @param {Tensor} tensor */
  releaseTensor(tensor) {
    this.#pendingReleases.push(() => {
      this.#copies.get(tensor)?.gpuBuffer.destroy();
      if (this.#fallbacks.has(tensor) && !this.failed) tensor.dispose();
    });
    // onnxruntime is not re-entrant.
    if (!this.#busy) this.#flushReleases();
  }

  #flushReleases() {
    for (const releaseTensor of this.#pendingReleases.splice(0)) releaseTensor();
  }

  /** Resolves to undefined if the GPU fails. @template T @param {() => Promise<T>} operation */
  async #tryOnGpu(operation) {
    if (this.failed) return undefined;
    this.#busy = true;
    try {
      const result = await operation();
      return this.failed ? undefined : result;
    } catch (error) {
      this.#handleFailure(error);
      return undefined;
    } finally {
      this.#busy = false;
      this.#flushReleases();
    }
  }

  /** @param {any} cause */
  #handleFailure = (cause) => {
    if (this.failed) return;
    this.failed = true;
    console.warn(`pixeltalk: WebGPU failed, so WebAssembly takes over: ${cause?.message ?? cause}`);
    this.#device?.destroy();
  };

  /** @param {Uint8Array} model */
  async #createGpuSession(model) {
    const session = await this.#ort.InferenceSession.create(model, {
      executionProviders: ["webgpu"],
      preferredOutputLocation: "gpu-buffer",
      logSeverityLevel: 3, // it warns of each graph that leaves its shape arithmetic to the CPU
    });
    if (!this.#device) {
      this.#device = await this.#ort.env.webgpu.device;
      this.#device.lost.then(this.#handleFailure);
      this.#device.addEventListener("uncapturederror", (/** @type {any} */ { error }) =>
        this.#handleFailure(error),
      );
    }
    return session;
  }

  /** @param {any} session @param {Tensors} feeds @param {number} arrayCount @returns {Promise<Tensors>} */
  async #runOnGpu(session, feeds, arrayCount) {
    const gpuFeeds = Object.entries(feeds).map(([name, feed]) => [name, this.#toGpuTensor(feed)]);
    const outputs = await session.run(Object.fromEntries(gpuFeeds));
    for (const name of session.outputNames.slice(0, arrayCount)) {
      const values = await outputs[name].getData(true); // which frees its buffer
      // Some drivers return invalid values without an error.
      if (values instanceof Float32Array && !values.every(Number.isFinite)) {
        throw new Error(`${name} is not finite`);
      }
    }
    return outputs;
  }

  /** @param {Tensor} tensor */
  #toGpuTensor(tensor) {
    if (!this.#copies.has(tensor)) return tensor;
    if (!this.#copies.get(tensor)) {
      const size = 16 * Math.ceil(tensor.data.byteLength / 16); // shaders read four floats at a time
      const buffer = this.#device.createBuffer({ size, usage: BUFFER_USAGE });
      this.#device.queue.writeBuffer(buffer, 0, tensor.data);
      const shape = { dataType: "float32", dims: tensor.dims };
      this.#copies.set(tensor, this.#ort.Tensor.fromGpuBuffer(buffer, shape));
    }
    return this.#copies.get(tensor);
  }
}
