/** Wraps an AudioContext and handles the browser's autoplay policy. */

import { wrapError } from "../errors.js";

const RESUME_TIMEOUT_MS = 500; // an allowed context starts within this
const LATENCY_SETTLE_SECONDS = 0.1; // a new context reports a latency of 0
// In Firefox on Linux, reading outputLatency while the context starts can hang the tab.
const FIXED_LATENCY = /Linux.*Firefox/.test(globalThis.navigator?.userAgent) ? 0.04 : undefined;
const GESTURE_EVENTS = ["click", "keydown", "touchend"];

/** @type {WeakMap<BaseAudioContext, Promise<void>>} */
const workletLoads = new WeakMap();
let loadFailureCount = 0;

/** Fires "change" when `blocked` or the context's state does. */
export class Output extends EventTarget {
  /** Whether playback was requested but the context is not running. */
  blocked = false;
  /** @type {AudioContext | undefined} */ #context;
  #isExternal;
  #resumeTimer = 0;
  #disposal = new AbortController();

  /** @param {AudioContext} [context] Owned by the caller, so `dispose` leaves it open. */
  constructor(context) {
    super();
    this.#isExternal = Boolean(context);
    if (context) this.#setContext(context);
  }

  /** Whether the browser has closed a context that this object created. */
  get #needsNewContext() {
    return this.#context?.state === "closed" && !this.#isExternal && !this.#disposal.signal.aborted;
  }

  get context() {
    if (this.#context && !this.#needsNewContext) return this.#context;
    // Otherwise the silent switch of an iPhone mutes speech, with no error.
    const { audioSession } = /** @type {{ audioSession?: { type: string } }} */ (navigator);
    if (audioSession?.type === "auto") audioSession.type = "playback";
    return this.#setContext(new AudioContext());
  }

  /** @param {AudioContext} context */
  #setContext(context) {
    context.addEventListener("statechange", this.#onStateChange, { signal: this.#disposal.signal });
    return (this.#context = context);
  }

  /** Resumes the context. If that requires a user gesture, retries on the next one. */
  unlock = () => {
    if (this.context.state === "running" || this.context.state === "closed") return;
    this.context.resume().catch(() => {}); // a rejection is reported through `blocked`
    this.#listenForGesture();
    clearTimeout(this.#resumeTimer);
    this.#resumeTimer = window.setTimeout(() => this.#setBlocked(true), RESUME_TIMEOUT_MS);
  };

  #listenForGesture() {
    const options = { capture: true, signal: this.#disposal.signal };
    for (const gesture of GESTURE_EVENTS) addEventListener(gesture, this.unlock, options);
  }

  #onStateChange = () => {
    clearTimeout(this.#resumeTimer);
    if (this.#needsNewContext) return this.#setBlocked(false);
    const { state } = this.context;
    if (state === "running")
      for (const gesture of GESTURE_EVENTS) removeEventListener(gesture, this.unlock, true);
    // A phone call interrupts a context. An external one may be suspended intentionally.
    else if (!this.#isExternal || state !== "suspended") this.#listenForGesture();
    this.#setBlocked(state !== "running");
  };

  /** @param {boolean} blocked */
  #setBlocked(blocked) {
    this.blocked = blocked;
    this.dispatchEvent(new Event("change"));
  }

  async loadWorklet() {
    const { context } = this;
    try {
      if (!workletLoads.has(context)) {
        const url = new URL("./worklet.js", import.meta.url);
        if (loadFailureCount) url.hash = String(loadFailureCount); // a context caches a failed URL
        workletLoads.set(context, context.audioWorklet.addModule(url));
      }
      await workletLoads.get(context);
    } catch (error) {
      workletLoads.delete(context);
      loadFailureCount++;
      throw wrapError(error, "audio", "the audio player did not load");
    }
  }

  /** The context time, in seconds, of the sample that the device is outputting. */
  get audibleTime() {
    const { currentTime, baseLatency } = this.context;
    const outputLatency = FIXED_LATENCY ?? this.context.outputLatency ?? 0;
    if (!outputLatency && currentTime < LATENCY_SETTLE_SECONDS) return -Infinity;
    // `currentTime` advances one buffer at a time, so it leads by half a buffer on average.
    return currentTime - baseLatency / 2 - outputLatency;
  }

  dispose() {
    this.#disposal.abort();
    clearTimeout(this.#resumeTimer);
    if (!this.#isExternal) this.#context?.close().catch(() => {});
  }
}
