/** Writes Ogg Opus: WebCodecs encodes, and Mediabunny muxes. */

import { importMediabunny } from "../assets.js";

/** Ogg Opus counts samples at this rate, whatever the input's. */
const GRANULE_RATE = 48_000;
/** The encoder's delay at GRANULE_RATE. Chromium's header wrongly gives it at the input's rate. */
const PRE_SKIP = 312;
const MAX_QUEUED_CHUNKS = 4;

/** @param {number} sampleRate */
const createEncoderConfig = (sampleRate) => ({
  codec: "opus",
  sampleRate,
  numberOfChannels: 1,
  bitrate: 32_000,
  // The transform coder is eight times as fast as the default, and as accurate at this bitrate.
  opus: { signal: "music", complexity: 5 },
});

/** @param {number} sampleRate */
export const canWriteOpus = async (sampleRate) =>
  (await globalThis.AudioEncoder?.isConfigSupported(createEncoderConfig(sampleRate)))?.supported;

/**
 * Trims the encoder's padding (RFC 7845, section 4.4), for which Mediabunny has no option.
 * @param {Uint8Array} page The stream's last. @param {number} granulePosition
 */
function trimLastPage(page, granulePosition) {
  const header = new DataView(page.buffer, page.byteOffset);
  header.setBigUint64(6, BigInt(granulePosition), true);
  header.setUint32(22, 0);
  let crc = 0;
  for (const byte of page) {
    crc ^= byte << 24;
    for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
  }
  header.setUint32(22, crc, true);
}

/** @type {import("./export.js").Writer} */
export async function writeOpus(chunks, spool, { sampleRate, title }) {
  const { EncodedAudioPacketSource, EncodedPacket, NullTarget, OggOutputFormat, Output } =
    await importMediabunny();
  let sampleCount = 0;
  const getEndPosition = () => PRE_SKIP + Math.round((sampleCount * GRANULE_RATE) / sampleRate);
  /** @param {Uint8Array} bytes */
  function onPage(bytes) {
    const page = bytes.slice();
    if (page[5] & 4 /* end of stream */) trimLastPage(page, getEndPosition());
    spool.append(page);
  }
  const output = new Output({ format: new OggOutputFormat({ onPage }), target: new NullTarget() });
  const track = new EncodedAudioPacketSource("opus");
  output.addAudioTrack(track);
  output.setMetadataTags({ title });
  /** @type {Promise<unknown>} */ let muxing = output.start();
  let position = 0;
  const encoder = new AudioEncoder({
    output(chunk, metadata) {
      if (position >= getEndPosition()) return; // only padding
      // Mediabunny derives the header's pre-skip from a negative first timestamp.
      const timestamp = (position - PRE_SKIP) / GRANULE_RATE;
      const packet = EncodedPacket.fromEncodedChunk(chunk).clone({ timestamp });
      position += Math.round(packet.duration * GRANULE_RATE);
      muxing = muxing.then(() => track.add(packet, metadata));
    },
    error: (error) => (muxing = Promise.reject(error)),
  });
  try {
    encoder.configure(createEncoderConfig(sampleRate));
    for await (const { samples: data } of chunks) {
      await muxing;
      if (!data.length) continue;
      const timestamp = Math.round((sampleCount * 1e6) / sampleRate);
      const shape = { sampleRate, numberOfChannels: 1, numberOfFrames: data.length };
      const audio = new AudioData({ ...shape, format: "f32", timestamp, data });
      encoder.encode(audio);
      audio.close();
      sampleCount += data.length;
      while (encoder.encodeQueueSize > MAX_QUEUED_CHUNKS)
        await new Promise((resolve) => (encoder.ondequeue = resolve));
    }
    await encoder.flush();
  } finally {
    if (encoder.state !== "closed") encoder.close();
  }
  await muxing;
  await output.finalize();
  return spool.finish();
}
