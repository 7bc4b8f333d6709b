/** The main-thread side of the worklet: sends it samples and tracks the audible position. */

/** @import { Chunk } from "../../pixeltalk.js" */
/** @import { Output } from "./output.js" */
/** @import { Tick, ToWorklet } from "../rpc/protocol.js" */
import { wrapError } from "../errors.js";

const MIN_START_SECONDS = 0.5;
const MAX_HOLD_SECONDS = 1;

export class Player {
  /** The number of samples pushed since the last `clear`. */
  pushedCount = 0;
  #output;
  #destination;
  #onTick;
  /** @type {AudioWorkletNode | undefined} */ #node;
  #sampleRate = 0;
  #epoch = 0;
  #paused = false;
  /** Position reports, starting at the latest audible one. @type {Tick[]} */
  #ticks = [];
  /** Kept for replay in a new context. @type {{ samples: Float32Array, end: number }[]} */
  #pendingChunks = [];
  #expectsMore = false;

  /** @param {Output} output @param {AudioNode | undefined} destination @param {() => void} onTick */
  constructor(output, destination, onTick) {
    this.#output = output;
    this.#destination = destination;
    this.#onTick = onTick;
  }

  /** Requires `output.loadWorklet()` to have resolved. @param {number} sampleRate */
  connect(sampleRate) {
    if (this.#node && sampleRate === this.#sampleRate) return this.reconnect();
    this.#createNode(sampleRate);
    this.clear();
  }

  get isContextClosed() {
    return this.#node?.context.state === "closed";
  }

  /** If the context was closed, resumes in the new one from the last audible sample. */
  reconnect() {
    if (!this.isContextClosed) return;
    const { position = 0, underruns = 0 } = this.#ticks[0] ?? {};
    this.#createNode(this.#sampleRate);
    this.#ticks = [{ epoch: this.#epoch, time: 0, position, playing: false, underruns }];
    this.#postMessage({ type: "clear", epoch: this.#epoch, position, underruns });
    for (const { samples, end } of this.#pendingChunks.filter(({ end }) => end > position)) {
      const remaining = samples.slice(position - end);
      this.#postMessage({ type: "samples", samples: remaining, more: this.#expectsMore, hold: 0 });
    }
  }

  /** @param {number} sampleRate */
  #createNode(sampleRate) {
    this.dispose();
    const { context } = this.#output;
    try {
      const processorOptions = { rate: sampleRate };
      const options = { numberOfInputs: 0, outputChannelCount: [1], processorOptions };
      const node = new AudioWorkletNode(context, "pixeltalk-player", options);
      node.connect(this.#destination ?? context.destination);
      this.#node = node;
    } catch (error) {
      throw wrapError(error, "audio", "the audio player cannot be connected");
    }
    this.#sampleRate = sampleRate;
    this.#node.port.onmessage = (/** @type {MessageEvent<Tick>} */ { data }) => {
      if (data.epoch !== this.#epoch) return;
      this.#ticks.push(data);
      this.#onTick();
    };
    this.pause(this.#paused);
  }

  /** @param {ToWorklet} message */
  #postMessage(message) {
    this.#node?.port.postMessage(message);
  }

  /** @param {Chunk} chunk @param {boolean} expectsMore False if a gap may follow. */
  push({ samples }, expectsMore) {
    if (!samples.length) return;
    // After silence, a short chunk is held until the next arrives, usually within milliseconds.
    // On a busy device this trades start latency for fewer underruns.
    const canStart =
      this.queuedSeconds > 0 || samples.length >= MIN_START_SECONDS * this.#sampleRate;
    const hold = canStart ? 0 : MAX_HOLD_SECONDS;
    this.#postMessage({ type: "samples", samples, more: (this.#expectsMore = expectsMore), hold });
    this.pushedCount += samples.length;
    while (this.#pendingChunks[0]?.end <= this.#ticks[0]?.position) this.#pendingChunks.shift();
    this.#pendingChunks.push({ samples, end: this.pushedCount });
  }

  end() {
    this.#expectsMore = false;
    this.#postMessage({ type: "end" });
  }

  /** @param {boolean} paused */
  pause(paused) {
    this.#paused = paused;
    this.#postMessage({ type: "pause", paused });
  }

  clear() {
    this.pushedCount = 0;
    this.#ticks = [];
    this.#pendingChunks = [];
    this.#postMessage({ type: "clear", epoch: ++this.#epoch });
  }

  get audibleCount() {
    return this.getAudiblePosition()?.position ?? 0;
  }

  get underruns() {
    return this.#ticks.at(-1)?.underruns ?? 0;
  }

  get queuedSeconds() {
    return (this.pushedCount - (this.#ticks.at(-1)?.position ?? 0)) / this.#sampleRate;
  }

  /** The index of the sample that the device is outputting. Undefined before the first. */
  getAudiblePosition() {
    const ticks = this.#ticks;
    if (!ticks.length) return undefined;
    if (this.isContextClosed) return { position: ticks[0].position, playing: false };
    const now = this.#output.audibleTime;
    while (ticks.length > 1 && ticks[1].time <= now) ticks.shift();
    const [{ time, position, playing }, next] = ticks;
    if (position === 0 && (time > now || !playing)) return undefined;
    const maxPosition = next?.position ?? this.pushedCount;
    const elapsedSamples = playing ? Math.max(0, Math.round((now - time) * this.#sampleRate)) : 0;
    return { position: Math.min(position + elapsedSamples, maxPosition), playing };
  }

  dispose() {
    this.#postMessage({ type: "close" });
    this.#node?.disconnect();
  }
}
