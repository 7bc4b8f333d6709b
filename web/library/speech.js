/** Converts chunks and their marks to the public result types. */

/** @import { Chunk, Speech, TalkingHeadMarks, Timings } from "../pixeltalk.js" */
import { pcm16, wavHeader } from "./wav.js";

/** @param {Chunk[]} chunks At least one. @returns {Speech} */
export function joinChunks(chunks) {
  const samples = new Float32Array(
    chunks.reduce((count, chunk) => count + chunk.samples.length, 0),
  );
  let offset = 0;
  for (const chunk of chunks) {
    samples.set(chunk.samples, offset);
    offset += chunk.samples.length;
  }
  const { sampleRate } = chunks[0];
  return {
    samples,
    sampleRate,
    duration: samples.length / sampleRate,
    words: chunks.flatMap((chunk) => chunk.words),
    visemes: chunks.flatMap((chunk) => chunk.visemes),
    marks: chunks.flatMap((chunk) => chunk.marks),
    skipped: chunks.flatMap((chunk) => chunk.skipped),
    subtitles: chunks.map((chunk) => chunk.subtitles).join(""),
    toBlob: () =>
      new Blob([wavHeader(samples.length, sampleRate), pcm16(samples)], { type: "audio/wav" }),
  };
}

/** @param {Pick<Timings, "words" | "visemes">} marks @returns {TalkingHeadMarks} */
export function toTalkingHead({ words, visemes }) {
  const nonSilent = visemes.filter(({ viseme }) => viseme !== "sil");
  const toMs = (/** @type {number} */ seconds) => Math.round(seconds * 1000);
  return {
    words: words.map(({ word }) => word),
    wtimes: words.map(({ time }) => toMs(time)),
    wdurations: words.map(({ duration }) => toMs(duration)),
    visemes: nonSilent.map(({ viseme }) => viseme),
    vtimes: nonSilent.map(({ time }) => toMs(time)),
    vdurations: nonSilent.map(({ duration }) => toMs(duration)),
  };
}
