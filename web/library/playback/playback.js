/** A queue of utterances, played one at a time. */

/** @import { Outcome, Source, SpeakOptions, State } from "../../pixeltalk.js" */
/** @import { WorkerClient } from "../rpc/worker-client.js" */
/** @import { Output } from "./output.js" */
import { isIterable } from "../rpc/worker-client.js";
import { PixeltalkError } from "../errors.js";
import { Player } from "./player.js";
import { CLOSED_MOUTH, createStats, Utterance } from "./utterance.js";

const MAX_QUEUED_SECONDS = 10;

export class Playback {
  stats = createStats();
  #engine;
  #output;
  #player;
  #eventTarget;
  #onChange;
  /** Index 0 is playing. @type {Utterance[]} */
  #queue = [];
  #paused = false;

  /**
   * @param {WorkerClient} engine @param {Output} output @param {AudioNode | undefined} destination
   * @param {EventTarget} eventTarget Receives cue events.
   * @param {() => void} onChange Called when `state` may have changed.
   */
  constructor(engine, output, destination, eventTarget, onChange) {
    this.#engine = engine;
    this.#output = output;
    this.#player = new Player(output, destination, () => this.#onTick());
    this.#eventTarget = eventTarget;
    this.#onChange = onChange;
  }

  /** Undefined when there is nothing to play. @returns {State | undefined} */
  get state() {
    if (!this.#queue.length) return undefined;
    if (this.#paused) return "paused";
    // Buffered audio keeps playing while a crashed worker restarts.
    if (!this.#output.blocked && this.#player.getAudiblePosition()?.playing) return "speaking";
    if (this.#engine.loading) return "loading";
    return this.#output.blocked ? "blocked" : "waiting";
  }

  get time() {
    return this.#player.audibleCount / (this.#engine.engineInfo?.sampleRate ?? 1);
  }

  mouth() {
    return this.state === "speaking" ? this.#queue[0].getMouth(this.time) : CLOSED_MOUTH;
  }

  /** @param {Source} source @param {SpeakOptions} options @returns {Promise<Outcome>} */
  add(source, { interrupt, signal, ...options }) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      this.#output.unlock();
      const utterance = new Utterance(source, options, resolve, reject);
      signal?.addEventListener("abort", () => this.#failUtterance(utterance, signal.reason), {
        signal: utterance.signal,
      });
      if (interrupt) this.#clearQueue((other) => other.finish(false));
      if (this.#queue.push(utterance) === 1) this.#playUtterance(utterance);
      this.#onChange();
    });
  }

  /** @param {boolean} paused */
  pause(paused) {
    if (!this.#queue.length) return;
    if (!paused) this.#output.unlock();
    this.#player.pause((this.#paused = paused));
    this.#onChange();
  }

  stop() {
    this.#clearQueue((utterance) => utterance.finish(false));
    this.#onChange();
  }

  /** Handles a closed AudioContext: reconnects if Output replaced it, or else rejects the queue. */
  checkOutput() {
    if (!this.#queue.length) return;
    if (this.#output.context.state === "closed") {
      this.#failAll(new PixeltalkError("audio", "the AudioContext is closed"));
    } else if (this.#player.isContextClosed) {
      this.#output.unlock();
      this.#output
        .loadWorklet()
        .then(() => this.#player.reconnect())
        .catch((error) => this.#failAll(error));
    }
  }

  /** Loads and connects the worklet in advance, to reduce first-audio latency. */
  async prepare() {
    await Promise.all([this.#engine.load(), this.#output.loadWorklet()]);
    this.#player.connect(this.#engine.engineInfo?.sampleRate ?? 0);
  }

  dispose() {
    this.stop();
    this.#player.dispose();
  }

  /** @param {(utterance: Utterance) => void} settle */
  #clearQueue(settle) {
    this.#player.clear();
    this.#player.pause((this.#paused = false));
    this.#queue.splice(0).forEach(settle);
  }

  /** @param {Utterance} utterance @param {unknown} reason */
  #failUtterance(utterance, reason) {
    if (utterance.signal.aborted) return;
    // Otherwise each queued utterance would restart the engine.
    if (reason === this.#engine.error) return this.#failAll(reason);
    utterance.fail(reason);
    this.#removeUtterance(utterance);
    this.#onChange();
  }

  /** @param {unknown} reason */
  #failAll(reason) {
    this.#clearQueue((utterance) => utterance.fail(reason));
    this.#onChange();
  }

  /** @param {Utterance} utterance */
  #removeUtterance(utterance) {
    const index = this.#queue.indexOf(utterance);
    if (index < 0) return;
    this.#queue.splice(index, 1);
    if (!this.#queue.length) return this.stop();
    if (index > 0) return;
    this.#player.clear();
    this.#playUtterance(this.#queue[0]);
    this.#onChange();
  }

  /** @param {Utterance} utterance */
  async #playUtterance(utterance) {
    const { source, options, signal, stats } = utterance;
    const player = this.#player;
    const requestTime = performance.now();
    this.stats = stats;
    try {
      this.checkOutput();
      const prepared = this.prepare();
      prepared.catch((error) => this.#failUtterance(utterance, error));
      for await (const chunk of this.#engine.stream(source, { ...options, signal }, "speak")) {
        await prepared;
        if (signal.aborted) return;
        stats.firstAudioMs ??= performance.now() - Math.max(requestTime, this.#engine.readyAt);
        // Streamed text may arrive slower than playback, which is not an underrun.
        player.push(chunk, !isIterable(source) || Array.isArray(source));
        utterance.add(chunk);
        while (player.queuedSeconds > MAX_QUEUED_SECONDS && !signal.aborted)
          await utterance.progress.wait();
      }
      if (signal.aborted) return;
      player.end();
      while (player.audibleCount < player.pushedCount && !signal.aborted)
        await utterance.progress.wait();
      utterance.advance(Infinity, this.#eventTarget);
      utterance.finish(true);
      this.#removeUtterance(utterance);
    } catch (error) {
      this.#failUtterance(utterance, error);
    }
  }

  /** Driven by the audio thread, because browsers throttle timers in a hidden tab. */
  #onTick() {
    const [utterance] = this.#queue;
    if (!utterance) return;
    utterance.stats.underruns = this.#player.underruns;
    utterance.progress.notify();
    this.#onChange();
    if (this.#player.getAudiblePosition() && !this.#paused)
      utterance.advance(this.time, this.#eventTarget);
  }
}
