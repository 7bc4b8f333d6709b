/** Tracks a stream's position, so that a new worker can resume it. */

/** @import { Chunk, Timed } from "../../pixeltalk.js" */
/** @typedef {{ start?: number, sampleCount: number, fraction: number }} Position */

export class StreamCheckpoint {
  /** Whether the model's mark times are estimates. */
  isEstimated = false;
  #sampleCount = 0;
  #fraction = 0;
  /** Empty chunks yielded since the last sample. */
  #emptyCount = 0;
  /** Where the next run starts. @type {Position} */ #resumePosition;
  /** Becomes the resume position once the sentence has a word. @type {Position} */ #sentence;
  /** Where the current run started. @type {Position} */ #origin;

  /** @param {number | undefined} start An offset into the text. */
  constructor(start) {
    this.#resumePosition = this.#sentence = this.#origin = { start, sampleCount: 0, fraction: 0 };
  }

  /** Converts the current run's progress to that of the whole stream. @param {number} fraction */
  updateProgress(fraction) {
    if (this.#origin.fraction) fraction = 1 - (1 - fraction) * (1 - this.#origin.fraction);
    return (this.#fraction = Math.max(this.#fraction, fraction));
  }

  /**
   * Yields the chunks that no earlier run has, with times from the start of the first run.
   * @param {(start: number | undefined) => AsyncIterable<Chunk>} run
   */
  async *resumeStream(run) {
    const { start, sampleCount: offset } = (this.#origin = this.#resumePosition);
    let [duplicateCount, emptyCount] = [this.#sampleCount - offset, this.#emptyCount];
    for await (const chunk of run(start)) {
      const [skipCount, { length }] = [duplicateCount, chunk.samples];
      duplicateCount -= length;
      if (length ? skipCount >= length : skipCount > 0 || (!skipCount && emptyCount-- > 0)) continue;
      const shifted = offset || skipCount > 0 ? shiftChunk(chunk, skipCount, offset) : chunk;
      this.#recordChunk(shifted);
      yield shifted;
    }
  }

  /** @param {Chunk} chunk */
  #recordChunk({ samples, sentence, words }) {
    const [lastWord, fraction] = [words.at(-1), this.#fraction];
    if (sentence.start !== this.#sentence.start) {
      this.#sentence = { start: sentence.start, sampleCount: this.#sampleCount, fraction };
    }
    this.#sampleCount += samples.length;
    this.#emptyCount = samples.length ? 0 : this.#emptyCount + 1;
    this.isEstimated ||= Boolean(lastWord?.estimated);
    // A sentence has the same samples after a seek, except with a model that estimates times.
    // Such a model's chunks end between words, so it resumes after the last word.
    if (this.isEstimated) {
      const start = lastWord?.end ?? this.#resumePosition.start;
      this.#resumePosition = { start, sampleCount: this.#sampleCount, fraction };
      this.#emptyCount = 0;
    } else if (lastWord) this.#resumePosition = this.#sentence;
  }
}

/**
 * Drops the first `skipCount` samples and their marks, and delays the rest by `offset` samples.
 * @param {Chunk} chunk @param {number} skipCount @param {number} offset @returns {Chunk}
 */
function shiftChunk(chunk, skipCount, offset) {
  const { sampleRate } = chunk;
  skipCount = Math.max(skipCount, 0);
  const firstIndex = Math.round(chunk.time * sampleRate) + skipCount;
  /** @template {Timed} Mark @param {Mark[]} marks */
  const shiftMarks = (marks) =>
    marks.flatMap((mark) => {
      const index = Math.round(mark.time * sampleRate);
      if (skipCount && index < firstIndex) return [];
      return { ...mark, time: (index + offset) / sampleRate };
    });
  return {
    ...chunk,
    samples: chunk.samples.slice(skipCount),
    time: (firstIndex + offset) / sampleRate,
    words: shiftMarks(chunk.words),
    visemes: shiftMarks(chunk.visemes),
    marks: shiftMarks(chunk.marks),
    skipped: skipCount ? [] : chunk.skipped,
  };
}
