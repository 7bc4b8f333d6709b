/** One `speak` call: its synthesized chunks, and the events that they schedule. */

/** @import { Chunk, Mouth, Outcome, Skipped, Source, SpeakerEvents, SpeakOptions, Stats, VisemeMark } from "../../pixeltalk.js" */
/** @typedef {{ time: number, type: keyof typeof CALLBACK_NAMES, detail: SpeakerEvents[keyof typeof CALLBACK_NAMES] }} Cue */
import { callSafely } from "../errors.js";
import { Notifier } from "../rpc/notifier.js";

const CALLBACK_NAMES = /** @type {const} */ ({
  sentence: "onSentence",
  word: "onWord",
  mark: "onMark",
  skipped: "onSkipped",
});
const RMS_WINDOW_SECONDS = 0.02;

/** @type {Mouth} */
export const CLOSED_MOUTH = Object.freeze({ viseme: "sil", phone: "", level: 0 });

/** @returns {Stats} */
export const createStats = () => ({ firstAudioMs: null, audioSeconds: 0, workMs: 0, underruns: 0 });

export class Utterance {
  stats = createStats();
  /** Rings when playback advances or the utterance ends. */
  progress = new Notifier();
  #abortController = new AbortController();
  #callbacks;
  #resolve;
  #reject;
  /** @type {Cue[]} */ #cues = [];
  /** @type {Chunk[]} */ #chunks = [];
  /** @type {VisemeMark[]} */ #visemes = [];
  /** @type {Skipped[]} */ #skipped = [];
  #sentence = { start: 0, end: 0 };

  /**
   * @param {Source} source @param {Omit<SpeakOptions, "interrupt" | "signal">} speakOptions
   * @param {(outcome: Outcome) => void} resolve @param {(reason: unknown) => void} reject
   */
  constructor(source, speakOptions, resolve, reject) {
    const { onChunk, onSentence, onWord, onMark, onSkipped, ...options } = speakOptions;
    this.source = source;
    this.options = options;
    this.#callbacks = { onChunk, onSentence, onWord, onMark, onSkipped };
    this.#resolve = resolve;
    this.#reject = reject;
  }

  /** Aborts when the utterance resolves or rejects. */
  get signal() {
    return this.#abortController.signal;
  }

  /** @param {boolean} completed */
  finish(completed) {
    this.#resolve({ ...this.stats, completed, skipped: this.#skipped });
    this.#releaseWaiters();
  }

  /** @param {unknown} reason */
  fail(reason) {
    this.#reject(reason);
    this.#releaseWaiters();
  }

  #releaseWaiters() {
    this.#abortController.abort();
    this.progress.notify();
  }

  /** @param {Chunk} chunk */
  add(chunk) {
    const { time, sentence } = chunk;
    this.stats.audioSeconds += chunk.samples.length / chunk.sampleRate;
    this.stats.workMs += chunk.workMs;
    /** @type {Cue[]} */
    const cues = [];
    const isNew = sentence.start !== this.#sentence.start || sentence.end !== this.#sentence.end;
    if (isNew && sentence.end > sentence.start)
      cues.push({ time, type: "sentence", detail: (this.#sentence = sentence) });
    for (const detail of chunk.skipped) cues.push({ time, type: "skipped", detail });
    for (const detail of chunk.marks) cues.push({ time: detail.time, type: "mark", detail });
    for (const detail of chunk.words) cues.push({ time: detail.time, type: "word", detail });
    this.#cues.push(...cues.sort((a, b) => a.time - b.time));
    this.#visemes.push(...chunk.visemes);
    this.#skipped.push(...chunk.skipped);
    this.#chunks.push(chunk);
    callSafely(() => this.#callbacks.onChunk?.(chunk));
  }

  /** Dispatches the cues up to `time` and drops older data. @param {number} time @param {EventTarget} target */
  advance(time, target) {
    while (this.#chunks[1]?.time <= time) this.#chunks.shift();
    while (this.#visemes[1]?.time <= time) this.#visemes.shift();
    while (this.#cues[0]?.time <= time && !this.signal.aborted) {
      const { type, detail } = /** @type {Cue} */ (this.#cues.shift());
      target.dispatchEvent(new CustomEvent(type, { detail }));
      callSafely(() => this.#callbacks[CALLBACK_NAMES[type]]?.(/** @type {never} */ (detail)));
    }
  }

  /** @param {number} time @returns {Mouth} */
  getMouth(time) {
    const mark = this.#visemes.find((viseme) => time < viseme.time + viseme.duration);
    const chunk = this.#chunks.findLast((chunk) => chunk.time <= time);
    if (!mark || time < mark.time || !chunk) return CLOSED_MOUTH;
    const windowLength = RMS_WINDOW_SECONDS * chunk.sampleRate;
    const start = (time - chunk.time) * chunk.sampleRate - windowLength / 2;
    const windowSamples = chunk.samples.subarray(Math.max(0, start), start + windowLength);
    const energy = windowSamples.reduce((sum, sample) => sum + sample * sample, 0);
    const level = Math.sqrt(energy / (windowSamples.length || 1));
    return { viseme: mark.viseme, phone: mark.phone, level };
  }
}
