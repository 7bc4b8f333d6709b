/** Synthesizes a text into an audio or subtitle file, in bounded memory. */

/** @import { Chunk, Skipped, Source, Speaker, StreamOptions } from "../../pixeltalk.js" */
import { PixeltalkError } from "../errors.js";
import { pcm16, wavHeader } from "../wav.js";
import { writeOpus } from "./opus.js";
import { Spool } from "./spool.js";

/**
 * @typedef {{sampleRate: number, title: string}} Metadata
 * @typedef {(chunks: AsyncIterable<Chunk>, spool: Spool, metadata: Metadata) => Promise<BlobPart[]>} Writer
 */

const MAX_WAV_SAMPLES = 2 ** 31 - 32;

/** @type {Writer} */
async function writeWav(chunks, spool, { sampleRate }) {
  let sampleCount = 0;
  for await (const { samples } of chunks) {
    sampleCount += samples.length;
    if (sampleCount > MAX_WAV_SAMPLES)
      throw new PixeltalkError("limit", "WAV holds at most 4 GB. Choose Ogg Opus, or one chapter.");
    spool.append(pcm16(samples));
  }
  return [wavHeader(sampleCount, sampleRate), ...(await spool.finish())];
}

/** @type {Writer} */
async function writeSubtitles(chunks, spool) {
  for await (const { subtitles } of chunks) spool.append(subtitles);
  return spool.finish();
}

/** @type {Record<string, {type: string, write: Writer} & Pick<StreamOptions, "subtitles">>} */
const FORMATS_BY_EXTENSION = {
  wav: { type: "audio/wav", write: writeWav },
  ogg: { type: "audio/ogg", write: writeOpus },
  vtt: { type: "text/vtt", write: writeSubtitles, subtitles: "vtt" },
  srt: { type: "application/x-subrip", write: writeSubtitles, subtitles: "srt" },
  json: { type: "application/json", write: writeSubtitles, subtitles: "json" },
};

/**
 * Resolves to the file `stem.extension` and the spans that were not spoken.
 * @param {Speaker} speaker Must be loaded. @param {Source} source
 * @param {StreamOptions & {extension: string, stem: string, title: string}} options
 */
export async function exportFile(speaker, source, { extension, stem, title, ...options }) {
  const { type, write, subtitles } = FORMATS_BY_EXTENSION[extension];
  const spool = new Spool();
  /** @type {Skipped[]} */ const skipped = [];
  async function* generateChunks() {
    for await (const chunk of speaker.stream(source, { ...options, subtitles, batch: true })) {
      yield chunk;
      skipped.push(...chunk.skipped);
      await spool.flushIfFull();
    }
  }
  try {
    const parts = await write(generateChunks(), spool, { sampleRate: speaker.sampleRate, title });
    options.signal?.throwIfAborted();
    return { file: new File(parts, `${stem}.${extension}`, { type }), skipped };
  } catch (error) {
    await spool.discard();
    throw error;
  }
}
