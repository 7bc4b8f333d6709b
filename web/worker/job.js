/** @import { FromWorker, ToWorker } from "../library/rpc/protocol.js" */
import { Notifier } from "../library/rpc/notifier.js";

const MAX_UNACKED_ITEMS = 16;
const TIME_SLICE_MS = 8; // after this long, a job yields to the event loop

const { port1, port2 } = new MessageChannel();
/** @type {(() => void)[]} */
const yieldQueue = [];
port1.onmessage = () => yieldQueue.shift()?.();

/** Unlike `setTimeout`, this is never throttled. @returns {Promise<void>} */
function yieldToEventLoop() {
  return new Promise((resolve) => {
    yieldQueue.push(resolve);
    port2.postMessage(null);
  });
}

/** The worker's end of one task. bridge.py's `Job` lists the methods that Python calls. */
export class Job {
  /** Whether anything has been given or taken, after which the task cannot start over. */
  begun = false;
  cancelled = false;
  #id;
  #sendMessage;
  #notifier = new Notifier();
  #unackedCount = 0;
  /** @type {string[]} */
  #pieces = [];
  #textEnded = false;
  #workStartTime = 0;
  #lastYieldTime = 0;

  /** @param {number} id @param {(message: FromWorker, transfer?: Transferable[]) => void} sendMessage */
  constructor(id, sendMessage) {
    this.#id = id;
    this.#sendMessage = sendMessage;
  }

  /** @param {ToWorker} message */
  handleMessage(message) {
    if (message.type === "ack") this.#unackedCount -= message.items;
    else if (message.type === "cancel") this.cancelled = true;
    else if (message.type === "text" && message.piece === null) this.#textEnded = true;
    else if (message.type === "text") this.#pieces.push(/** @type {string} */ (message.piece));
    this.#notifier.notify();
  }

  resetClock() {
    this.#workStartTime = this.#lastYieldTime = performance.now();
  }

  /** @param {number} length */
  createFloatArray(length) {
    return new Float32Array(length);
  }

  /**
   * Returns a promise if Python must wait, which resolves to false if the job is cancelled.
   * @param {string} json @param {Float32Array<ArrayBuffer>} [samples]
   */
  emitItem(json, samples) {
    const item = JSON.parse(json);
    const now = performance.now();
    if (samples) Object.assign(item, { samples, workMs: now - this.#workStartTime });
    this.#workStartTime = now;
    this.begun = true;
    this.#sendMessage({ type: "item", id: this.#id, item }, samples && [samples.buffer]);
    const isFull = ++this.#unackedCount >= MAX_UNACKED_ITEMS;
    return isFull || this.#shouldYield ? this.#waitForAck() : undefined;
  }

  /** Returns what `emitItem` does. @param {number} fraction */
  reportProgress(fraction) {
    this.#sendMessage({ type: "fraction", id: this.#id, fraction });
    return this.#shouldYield ? this.#yieldControl() : undefined;
  }

  get #shouldYield() {
    return performance.now() - this.#lastYieldTime > TIME_SLICE_MS || this.cancelled;
  }

  async #yieldControl() {
    await yieldToEventLoop();
    this.#lastYieldTime = performance.now();
    return !this.cancelled;
  }

  async #waitForAck() {
    await yieldToEventLoop();
    await this.#waitUntil(() => this.#unackedCount < MAX_UNACKED_ITEMS);
    return !this.cancelled;
  }

  /** Resolves to the new pieces as JSON: an empty list at the end, or null if cancelled. */
  async readPieces() {
    this.begun = true;
    await this.#waitUntil(() => this.#pieces.length > 0 || this.#textEnded);
    this.#sendMessage({ type: "read", id: this.#id, pieces: this.#pieces.length });
    return JSON.stringify(this.cancelled ? null : this.#pieces.splice(0));
  }

  /** @param {() => boolean} condition */
  async #waitUntil(condition) {
    while (!this.cancelled && !condition()) await this.#notifier.wait();
    this.resetClock();
  }
}
