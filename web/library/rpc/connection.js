/** One worker, and the tasks that are running in it. */

/** @import { Progress } from "../../pixeltalk.js" */
/** @import { Content, FromWorker, TaskItems, ToWorker } from "./protocol.js" */
import { Notifier } from "./notifier.js";
import { WorkerCrashError, PixeltalkError, wrapError } from "../errors.js";

const ITEMS_PER_ACK = 4;
const MAX_PENDING_PIECES = 1000; // the worker may buffer as many again
const HANDSHAKE_TIMEOUT_MS = 60_000;

/**
 * @typedef {object} Task
 * @property {any[]} items
 * @property {boolean} ended
 * @property {{ reason: unknown }} [failure]
 * @property {Notifier} updated
 * @property {number} pendingCount Pieces of text that the worker has not read.
 * @property {Notifier} inputDrained
 * @property {(fraction: number) => void} [onFraction]
 */

/**
 * @typedef {object} TaskRequest
 * @property {Content} [content]
 * @property {Iterable<string> | AsyncIterable<string>} [pieces]
 * @property {object} [fields]
 * @property {AbortSignal} [signal]
 * @property {(fraction: number) => void} [onFraction]
 */

function startWorker() {
  if (!isSecureContext) throw new Error("the page must be served over HTTPS, or from localhost");
  // A bundler may replace this with the source's file: URL, and serves the worker itself.
  const moduleUrl = new URL(import.meta.url);
  if (moduleUrl.origin === origin || !moduleUrl.protocol.startsWith("http")) {
    // Bundlers recognise exactly this expression.
    return new Worker(new URL("../../worker/main.js", import.meta.url), { type: "module" });
  }
  // A worker's script must be of the page's origin, but it may import from another.
  const script = `import ${JSON.stringify(new URL("../../worker/main.js", moduleUrl))};`;
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(url, { type: "module" });
  worker.addEventListener("message", () => URL.revokeObjectURL(url), { once: true });
  return worker;
}

/** Stringifies values that JSON would drop, so that Python rejects them. @type {(key: string, value: unknown) => unknown} */
function replaceJsonValue(_, value) {
  if (value instanceof Map) return Object.fromEntries(value);
  const isLossy =
    typeof value === "number"
      ? !Number.isFinite(value)
      : /^(function|bigint|symbol)$/.test(typeof value);
  return isLossy ? String(value) : value;
}

export class Connection {
  /** Set when the connection closes. @type {PixeltalkError | undefined} */
  error;
  #worker;
  #onClose;
  /** @type {Map<number, Task>} */
  #tasks = new Map();
  #lastId = 0;

  /** @param {(progress: Progress) => void} onProgress @param {() => void} [onClose] */
  constructor(onProgress, onClose) {
    this.#onClose = onClose;
    try {
      this.#worker = startWorker();
    } catch (error) {
      throw wrapError(error, "runtime", "the engine did not start");
    }
    const crash = (/** @type {string} */ message) => this.close(new WorkerCrashError(message));
    // Until the worker holds its lock, only a timeout detects a crash or a stalled script.
    // Where locks are denied it sends no handshake, so the timeout does not apply.
    const onTimeout = () => crash("the engine's worker does not answer");
    const checkHandshake = () => navigator.locks.query().then(onTimeout, () => {});
    const timer = setTimeout(checkHandshake, HANDSHAKE_TIMEOUT_MS);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      if (event.message) crash(`the engine crashed: ${event.message}`);
      else this.close(new PixeltalkError("runtime", "the engine's worker script did not load"));
    };
    this.#worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
      clearTimeout(timer);
      if (this.error) return;
      if (data.type === "progress") onProgress(data.progress);
      else if (data.type === "crash") crash(data.message);
      else if (data.type === "alive")
        navigator.locks.request(data.lock, () => crash("the engine's worker died"));
      else this.#routeMessage(data);
    };
  }

  /** @param {Extract<FromWorker, { id: number }>} message */
  #routeMessage(message) {
    const task = this.#tasks.get(message.id);
    if (!task) return;
    if (message.type === "read") {
      task.pendingCount -= message.pieces;
      return task.inputDrained.notify();
    }
    if (message.type === "fraction") return task.onFraction?.(message.fraction);
    if (message.type === "item") task.items.push(message.item);
    else {
      task.ended = true;
      const error = message.failure;
      if (error) task.failure ??= { reason: new PixeltalkError(error.code, error.message, error) };
    }
    task.updated.notify();
  }

  /** Terminates the worker, and rejects every task with `error`. @param {PixeltalkError} error */
  close(error) {
    if (this.error) return;
    this.error = error;
    this.#worker.terminate();
    for (const id of this.#tasks.keys()) this.#abortTask(id, error);
    this.#onClose?.();
  }

  /** @param {ToWorker} message */
  #postMessage(message) {
    this.#worker.postMessage(message);
  }

  /** @param {number} id @param {unknown} reason */
  #abortTask(id, reason) {
    const task = this.#tasks.get(id);
    if (!task) return;
    this.#tasks.delete(id);
    if (!task.ended) this.#postMessage({ type: "cancel", id });
    Object.assign(task, { items: [], ended: true, failure: { reason } });
    task.updated.notify();
    task.inputDrained.notify();
  }

  /**
   * @template {keyof TaskItems} Name
   * @param {Name} name @param {TaskRequest} request
   * @returns {AsyncGenerator<TaskItems[Name], void, undefined>}
   */
  async *run(name, { content, pieces, fields = {}, signal, onFraction }) {
    signal?.throwIfAborted();
    if (this.error) throw this.error;
    const id = ++this.#lastId;
    const json = JSON.stringify(fields, replaceJsonValue);
    this.#postMessage({ type: "start", id, task: name, content, fields: json });
    const [updated, inputDrained] = [new Notifier(), new Notifier()];
    /** @type {Task} */
    const task = { items: [], ended: false, pendingCount: 0, updated, inputDrained, onFraction };
    this.#tasks.set(id, task);
    const abort = () => this.#abortTask(id, signal?.reason);
    signal?.addEventListener("abort", abort);
    if (pieces) this.#sendPieces(id, task, pieces).catch((error) => this.#abortTask(id, error));
    try {
      for (let itemCount = 1; ; itemCount++) {
        while (!task.items.length && !task.ended) await task.updated.wait();
        if (!task.items.length) break;
        if (itemCount % ITEMS_PER_ACK === 0)
          this.#postMessage({ type: "ack", id, items: ITEMS_PER_ACK });
        yield task.items.shift();
      }
      if (task.failure) throw task.failure.reason;
    } finally {
      signal?.removeEventListener("abort", abort);
      abort();
    }
  }

  /** @param {number} id @param {Task} task @param {NonNullable<TaskRequest["pieces"]>} pieces */
  async #sendPieces(id, task, pieces) {
    let surrogate = ""; // a trailing high surrogate, which Python would count as a code point
    for await (const piece of pieces) {
      if (typeof piece !== "string") {
        const message = `each piece of text must be a string, not ${typeof piece}`;
        throw new PixeltalkError("input", message);
      }
      const text = surrogate + piece;
      surrogate = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
      this.#postMessage({ type: "text", id, piece: text.slice(0, text.length - surrogate.length) });
      task.pendingCount++;
      while (task.pendingCount >= MAX_PENDING_PIECES && !task.ended) await task.inputDrained.wait();
      if (task.ended) return;
    }
    if (surrogate) this.#postMessage({ type: "text", id, piece: surrogate });
    this.#postMessage({ type: "text", id, piece: null });
  }
}

/**
 * Runs one task in a temporary worker, and resolves to its first item.
 * @template {keyof TaskItems} Name
 * @param {Name} name @param {TaskRequest} request @param {(progress: Progress) => void} [onProgress]
 */
export async function runInNewWorker(name, request, onProgress) {
  const connection = new Connection((progress) => onProgress?.(progress));
  try {
    return (await collectItems(connection.run(name, request)))[0];
  } finally {
    connection.close(new PixeltalkError("disposed", "its task is done"));
  }
}

/** @template Item @param {AsyncIterable<Item>} items */
export async function collectItems(items) {
  const result = [];
  for await (const item of items) result.push(item);
  return result;
}
