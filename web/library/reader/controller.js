/** Plays a text from an offset, with pause, seek, and sentence and chapter navigation. */

/** @import { Skipped, Speaker, SpeechOptions } from "../../pixeltalk.js" */
/** @import { PlayableText } from "./playable-text.js" */
import { PixeltalkError } from "../errors.js";

/**
 * @typedef {object} ReaderOptions
 * @property {() => Promise<PlayableText>} getPlayable The text to play when none is active.
 * @property {() => SpeechOptions} getSpeechOptions
 * @property {() => Promise<void>} loadSpeaker
 * @property {(skipped: Skipped[]) => void} onSkipped Receives all spans since playback started.
 * @property {(error: unknown, canRetry: boolean) => void} onError `resume` retries.
 */

/** The initial search radius for adjacent sentences, in characters. */
const SENTENCE_SEARCH_RADIUS = 600;

/** Whether the same text may succeed on another attempt. @param {unknown} error */
export const isRetryable = (error) =>
  error instanceof PixeltalkError && !["input", "limit"].includes(error.code);

/** Fires "change" when its state or `playable` may have changed, and "play" on each start. */
export class ReaderController extends EventTarget {
  /** The text that is playing or paused. @type {PlayableText | undefined} */
  playable;
  /**
   * "paused" retains the buffered audio. "suspended" and "failed" retain only the offset.
   * @type {"stopped" | "playing" | "paused" | "suspended" | "failed"}
   */
  state = "stopped";
  /** Whether `pause` caused the state, as opposed to a seek while stopped. */
  isPauseRequested = false;
  #speaker;
  #options;
  /** Incremented by each command, to cancel earlier asynchronous ones. */
  #commandId = 0;
  /** Serializes skips, so that each starts from the previous one's result. */
  #skipQueue = Promise.resolve();

  /** @param {Speaker} speaker @param {ReaderOptions} options */
  constructor(speaker, options) {
    super();
    this.#speaker = speaker;
    this.#options = options;
  }

  get isPlaying() {
    return this.state === "playing";
  }

  /** Plays from the default offset of `getPlayable()`. */
  restart() {
    this.playable?.resetOffset();
    this.#play(this.#options.getPlayable());
  }

  stop() {
    this.playable?.resetOffset();
    this.#interrupt(undefined, "stopped");
  }

  pause() {
    if (!this.isPlaying) return;
    this.isPauseRequested = true;
    if (this.playable?.revision) return this.suspendAt(this.playable, this.playable.offset);
    if (this.#speaker.state !== "speaking") return this.#interrupt(this.playable);
    this.#speaker.pause();
    this.#setState("paused", this.playable);
  }

  resume() {
    if (this.state === "paused") {
      this.#speaker.resume();
      this.#setState("playing", this.playable);
    } else if (!this.isPlaying) this.#play(this.playable ?? this.#options.getPlayable());
  }

  /** Suspends at a word, without scrolling. @param {PlayableText} requested @param {number} offset */
  suspendAt(requested, offset) {
    const [playable, start] = requested.resolveRevision(offset);
    playable.markWord(start);
    this.#interrupt(playable, this.state === "failed" ? "failed" : "suspended");
  }

  /** While paused, only seeks. @param {PlayableText} playable @param {number} offset */
  playFrom(playable, offset) {
    const { start } = playable.findWord(offset);
    if (this.isPauseRequested) this.seek(playable, start);
    else this.#play(playable, start);
  }

  /** Does not start playback. @param {PlayableText} requested @param {number} start */
  seek(requested, start) {
    if (this.isPlaying) return void this.#play(requested, start);
    const [playable, offset] = requested.resolveRevision(start);
    if (playable !== this.playable) this.playable?.resetOffset();
    this.#interrupt(playable);
    playable.setOffset(offset);
    playable.showWord(playable.findWord(offset));
  }

  /** Discards the buffered audio, so that new speech options apply from the current word. */
  refreshAudio() {
    if (this.playable) this.seek(this.playable, this.playable.offset);
  }

  /** @param {1 | -1} step */
  skipSentence(step) {
    this.#queueSkip(async ({ source, text, format, offset }) => {
      await this.#options.loadSpeaker();
      for (let radius = SENTENCE_SEARCH_RADIUS; ; radius *= 4) {
        const [start, end] = [Math.max(0, offset - radius), Math.min(text.length, offset + radius)];
        const options = { ...this.#options.getSpeechOptions(), start, end, format };
        const sentences = (await this.#speaker.read(source, options)).filter((s) => s.words.length);
        const currentIndex = sentences.findIndex((sentence) => sentence.end > offset);
        const index = (currentIndex < 0 ? sentences.length : currentIndex) + step;
        // The first sentence may be truncated by `start`.
        if (sentences[index] && (index > 0 || start === 0)) return sentences[index].start;
        if (step < 0 && start === 0) return sentences[0]?.start;
        if (step > 0 && end === text.length) return undefined;
      }
    });
  }

  /** @param {1 | -1} step */
  skipChapter(step) {
    this.#queueSkip(async (playable) => playable.findChapterStart(step));
  }

  /** @param {(playable: PlayableText) => Promise<number | undefined>} findOffset */
  #queueSkip(findOffset) {
    this.#skipQueue = this.#skipQueue
      .then(async () => {
        const commandId = this.#commandId;
        const playable = this.playable ?? (await this.#options.getPlayable());
        const offset = await findOffset(playable);
        if (offset !== undefined && commandId === this.#commandId) this.seek(playable, offset);
      })
      .catch((error) => this.#options.onError(error, false));
  }

  /** @param {ReaderController["state"]} state @param {PlayableText | undefined} playable */
  #setState(state, playable) {
    this.state = state;
    this.playable = playable;
    if (state === "playing" || state === "stopped") this.isPauseRequested = false;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {PlayableText | undefined} playable @param {ReaderController["state"]} state */
  #interrupt(playable, state = "suspended") {
    this.#commandId++;
    this.#speaker.stop();
    this.#setState(state, playable);
  }

  /** @param {PlayableText} requested @param {number} start */
  #activateRevision(requested, start) {
    const [playable, offset] = requested.resolveRevision(start);
    if (playable !== this.playable) this.playable?.resetOffset();
    playable.setOffset(offset);
    this.#setState("playing", playable);
    return playable;
  }

  /** @param {PlayableText | Promise<PlayableText>} target @param {number} [start] */
  async #play(target, start) {
    const commandId = ++this.#commandId;
    this.#speaker.unlock();
    this.dispatchEvent(new Event("play"));
    this.#setState("playing", this.playable);
    try {
      const requested = await target;
      if (commandId !== this.#commandId) return;
      // The offset is set before the engine loads, so that a pause during loading keeps it.
      let playable = this.#activateRevision(requested, start ?? requested.offset);
      await this.#options.loadSpeaker();
      if (commandId !== this.#commandId) return;
      if (playable.revision) playable = this.#activateRevision(playable, playable.offset);
      const isCompleted = await this.#speakFromOffset(playable);
      if (commandId !== this.#commandId) return;
      if (isCompleted) playable.markFinished();
      this.stop();
    } catch (error) {
      if (commandId !== this.#commandId) return;
      if (isRetryable(error)) {
        this.#interrupt(this.playable, "failed");
        this.playable?.showWord(this.playable.findWord(this.playable.offset));
      } else this.stop();
      this.#options.onError(error, isRetryable(error));
    }
  }

  /** Resolves to whether playback reached the end. @param {PlayableText} playable */
  async #speakFromOffset(playable) {
    const { source, format, offset: start } = playable;
    /** @type {Skipped[]} */ const skipped = [];
    const { completed, audioSeconds } = await this.#speaker.speak(source, {
      ...this.#options.getSpeechOptions(),
      format,
      start,
      interrupt: true,
      onSentence: (sentence) => playable.showSentence(sentence),
      onWord: (word) => playable.showWord(word),
      onSkipped: (span) => {
        skipped.push(span);
        playable.highlighter?.showSkipped(span);
        this.#options.onSkipped(skipped);
      },
    });
    // `speak` resolves for a text with no words, where `stream` throws this error.
    if (completed && !audioSeconds && start === 0 && !skipped.length)
      throw new PixeltalkError("input", "the text has no words to speak", { reason: "no-words" });
    return completed;
  }
}
