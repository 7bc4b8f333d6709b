/** The worker that speakers share. It starts on first use, and restarts after a crash. */

/** @import { OpenOptions, Progress, Source, SpeechDocument, StreamOptions, SynthesisOptions } from "../../pixeltalk.js" */
/** @import { TaskRequest } from "./connection.js" */
/** @import { EngineInfo, TaskItems, ModelRequest } from "./protocol.js" */
import { StreamCheckpoint } from "./stream-checkpoint.js";
import { addSubtitles } from "./subtitle-stream.js";
import { collectItems, Connection } from "./connection.js";
import { callSafely, WorkerCrashError, PixeltalkError } from "../errors.js";

/** Consecutive worker crashes that one task may cause. */
const MAX_ATTEMPTS = 3;

/**
 * @typedef {object} DocumentState What is needed to reopen a document in a new worker.
 * @property {string | Blob} content
 * @property {{ key: number, options: OpenOptions }} fields
 * @property {Connection} [connection]
 */

/**
 * Fires "change" when `loading` or `error` changes, "progress", "beforemodelchange" and
 * "modelchange".
 */
export class WorkerClient extends EventTarget {
  /** @type {EngineInfo | undefined} */ engineInfo;
  /** @type {PixeltalkError | null} */ error = null;
  loading = false;
  /** When loading last ended, by `performance.now()`. */
  readyAt = 0;
  #request;
  /** @type {Connection | undefined} */ #connection;
  /** The connection that `use` is loading. @type {Connection | undefined} */ #nextConnection;
  #loaded = Promise.resolve();
  /** @type {WeakMap<object, DocumentState>} */ #documents = new WeakMap();
  #lastKey = 0;

  /** @param {ModelRequest} request */
  constructor(request) {
    super();
    this.#request = request;
  }

  async load() {
    this.#connect();
    await this.#loaded;
  }

  /** Tasks may be sent at once: the worker queues them until it has loaded. */
  #connect() {
    if (this.error?.code === "disposed") throw this.error;
    if (this.#connection && !this.#connection.error) return this.#connection;
    const { connection, loaded } = this.#startWorker(this.#request);
    const onLoaded = (/** @type {EngineInfo} */ engineInfo) =>
      this.#finishLoading(engineInfo, JSON.stringify(engineInfo) !== JSON.stringify(this.engineInfo));
    this.#beginLoading(connection, loaded.then(onLoaded));
    return connection;
  }

  /** @param {ModelRequest} request @param {(progress: Progress) => void} [onProgress] */
  #startWorker(request, onProgress) {
    let total = 0;
    const reportProgress = (/** @type {Progress} */ detail) => {
      total = detail.total;
      this.dispatchEvent(new CustomEvent("progress", { detail }));
      callSafely(() => onProgress?.(detail));
    };
    const onClose = () => connection === this.#connection && this.#setState(false, connection.error);
    /** @type {Connection} */ let connection;
    try {
      connection = new Connection(reportProgress, onClose);
    } catch (error) {
      if (!this.#isConnected) this.#setState(false, /** @type {PixeltalkError} */ (error));
      throw error;
    }
    const loaded = collectItems(connection.run("load", { content: request })).then(([engineInfo]) => {
      reportProgress({ loaded: total, total, stage: "ready" });
      if (connection.error) throw connection.error;
      // Exempts the stored model from eviction. Workers lack this call.
      if (engineInfo.model.state === "kept") requestPersistentStorage();
      return engineInfo;
    });
    loaded.catch((error) => connection.close(error));
    return { connection, loaded };
  }

  get #isConnected() {
    return Boolean(this.#connection && !this.#connection.error);
  }

  /** Routes tasks to a worker that is loading. @param {Connection} connection @param {Promise<void>} loaded */
  #beginLoading(connection, loaded) {
    this.#connection = connection;
    (this.#loaded = loaded).catch(() => {});
    this.#setState(true);
  }

  /** @param {EngineInfo} engineInfo @param {boolean} isNew */
  #finishLoading(engineInfo, isNew) {
    this.engineInfo = engineInfo;
    this.readyAt = performance.now();
    this.#setState(false);
    if (isNew) this.dispatchEvent(new Event("modelchange"));
  }

  /**
   * Loads another model in a second worker. The current one serves tasks until that is ready, and
   * remains if loading fails.
   * @param {ModelRequest} request
   * @param {{ options: object, signal?: AbortSignal, onProgress?: (progress: Progress) => void }} useOptions
   * The model must accept `options`.
   * @param {() => void} onSwitch
   */
  async use(request, { options, signal, onProgress }, onSwitch) {
    signal?.throwIfAborted();
    if (this.error?.code === "disposed") throw this.error;
    const replacedError = new PixeltalkError("model", "the model has been replaced");
    this.#nextConnection?.close(replacedError);
    const { connection, loaded } = this.#startWorker(request, onProgress);
    this.#nextConnection = connection;
    const abort = () => connection.close(new PixeltalkError("model", "loading was cancelled"));
    signal?.addEventListener("abort", abort);
    const switched = loaded.then(async (engineInfo) => {
      await collectItems(connection.run("check", { fields: { options } }));
      const previous = this.#connection;
      if (previous !== connection) this.dispatchEvent(new Event("beforemodelchange"));
      this.#nextConnection = undefined;
      this.#connection = connection;
      this.#request = request;
      this.#loaded = Promise.resolve();
      if (previous !== connection) previous?.close(replacedError);
      onSwitch();
      this.#finishLoading(engineInfo, true);
    });
    if (!this.#isConnected) this.#beginLoading(connection, switched);
    try {
      await switched;
    } catch (error) {
      connection.close(/** @type {PixeltalkError} */ (error));
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  /** @param {boolean} loading @param {PixeltalkError | null} error */
  #setState(loading, error = null) {
    Object.assign(this, { loading, error });
    this.dispatchEvent(new Event("change"));
  }

  dispose() {
    this.error = new PixeltalkError("disposed", "the speaker has been disposed");
    for (const connection of [this.#nextConnection, this.#connection]) connection?.close(this.error);
  }

  /** @param {unknown} error @param {number} attempt */
  #throwUnlessRetryable(error, attempt) {
    if (!(error instanceof WorkerCrashError && this.engineInfo && attempt < MAX_ATTEMPTS)) throw error;
  }

  /** @template Result @param {() => Promise<Result>} operation */
  async #runWithRetry(operation) {
    for (let attempt = 1; ; attempt++) {
      try {
        return await operation();
      } catch (error) {
        this.#throwUnlessRetryable(error, attempt);
      }
    }
  }

  /** Resolves to all items. @template {keyof TaskItems} Name @param {Name} name @param {TaskRequest} request */
  run(name, request) {
    return this.#runWithRetry(() => collectItems(this.#connect().run(name, request)));
  }

  /** @param {string | SpeechDocument} source @param {SynthesisOptions} options */
  read(source, { signal, ...options }) {
    const fields = { options: { ...options, onProgress: undefined } };
    const runTask = () => collectItems(this.#runTextTask("read", source, { fields, signal }));
    return this.#runWithRetry(runTask);
  }

  /**
   * @param {Source} source @param {StreamOptions} options
   * @param {"stream" | "speak"} caller For "speak", only a blank string is a "no-words" error.
   */
  stream(source, { subtitles, ...options }, caller = "stream") {
    const isBlank = typeof source === "string" && !source.trim();
    const chunks = this.#streamChunks(source, options, caller === "speak" && !isBlank);
    if (subtitles == null) return chunks;
    if (isIterable(source)) {
      const message = "subtitles needs the whole text, not text that comes in pieces";
      throw new PixeltalkError("option", message);
    }
    const { format, content, signal } = options;
    const request = { fields: { subtitles, options: { format, content } }, signal };
    return addSubtitles(
      chunks,
      (pieces) => this.#runTextTask("subtitles", source, { ...request, pieces }),
      (operation) => this.#runWithRetry(operation),
    );
  }

  /**
   * Resumes from a checkpoint if the worker crashes.
   * @param {Source} source @param {StreamOptions} options @param {boolean} allowNoWords
   */
  async *#streamChunks(source, { signal, onProgress, ...options }, allowNoWords) {
    const checkpoint = new StreamCheckpoint(options.start);
    const onFraction = (/** @type {number} */ fraction) =>
      callSafely(() => onProgress?.(checkpoint.updateProgress(fraction)));
    const run = (/** @type {number | undefined} */ start) => {
      const fields = { options: { ...options, start }, progress: Boolean(onProgress) };
      return this.#runTextTask("stream", source, { fields, signal, onFraction });
    };
    let model;
    for (let attempt = 1; ; attempt++) {
      try {
        for await (const chunk of checkpoint.resumeStream(run)) {
          [attempt, model] = [1, this.engineInfo?.model.source];
          yield chunk;
        }
        return;
      } catch (error) {
        // A run that resumes after the last word finds none.
        const hasNoWords = error instanceof PixeltalkError && error.reason === "no-words";
        if (hasNoWords && (allowNoWords || checkpoint.isEstimated)) return;
        // Pieces cannot be replayed: they are not buffered, since their number is unbounded.
        if (isIterable(source) || (model && model !== this.engineInfo?.model.source)) throw error;
        this.#throwUnlessRetryable(error, attempt);
      }
    }
  }

  /**
   * Runs a task that takes text.
   * @template {"read" | "stream" | "subtitles"} Name
   * @param {Name} name @param {Source} source @param {TaskRequest} request
   */
  async *#runTextTask(name, source, request) {
    request.signal?.throwIfAborted();
    const state = this.#documents.get(/** @type {object} */ (source));
    if (typeof source === "string") request.content = source;
    else if (state) {
      if (state.connection?.error) await this.#openInWorker(state, request.signal);
      request.content = state.fields.key;
    } else if (name !== "read" && isIterable(source)) request.pieces = source;
    else {
      const expected = name === "read" ? "a string" : "a string, an iterable of strings";
      const message = `the text must be ${expected} or a document that this engine has open`;
      throw new PixeltalkError("input", message);
    }
    yield* this.#connect().run(name, request);
  }

  /**
   * @param {string | Blob | BufferSource} source @param {OpenOptions} openOptions
   * @returns {Promise<SpeechDocument>}
   */
  async open(source, openOptions) {
    const { name = source instanceof File ? source.name : "", format, lang } = openOptions;
    const isBytes =
      source instanceof Blob || source instanceof ArrayBuffer || ArrayBuffer.isView(source);
    if (!isBytes && typeof source !== "string") {
      throw new PixeltalkError("input", "a document must be a string, a Blob or bytes");
    }
    const content = typeof source === "string" && !name ? source : new Blob([source]);
    const options = { name: String(name), format, lang, content: openOptions.content };
    /** @type {DocumentState} */
    const state = { content, fields: { key: ++this.#lastKey, options } };
    const close = () => {
      if (!this.#documents.delete(document)) return;
      const task = state.connection?.run("close", { fields: { key: state.fields.key } });
      task?.next().catch(() => {}); // a terminated worker holds no document
    };
    const document = { ...(await this.#runWithRetry(() => this.#openInWorker(state))), close };
    this.#documents.set(document, state);
    return document;
  }

  /** @param {DocumentState} state @param {AbortSignal} [signal] */
  async #openInWorker(state, signal) {
    const connection = this.#connect();
    const [outline] = await collectItems(connection.run("open", { ...state, signal }));
    state.connection = connection;
    return outline;
  }
}

async function requestPersistentStorage() {
  try {
    await navigator.storage.persist();
  } catch {
    // The model stays in best-effort storage.
  }
}

/** @param {unknown} value @returns {value is Iterable<string> | AsyncIterable<string>} */
export function isIterable(value) {
  return (
    typeof value === "object" &&
    value !== null &&
    (Symbol.asyncIterator in value || Symbol.iterator in value)
  );
}
