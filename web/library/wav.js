import { PixeltalkError } from "./errors.js";

/** @param {number} sampleCount @param {number} sampleRate */
export function wavHeader(sampleCount, sampleRate) {
  const byteCount = 2 * sampleCount;
  if (36 + byteCount >= 2 ** 32)
    throw new PixeltalkError("limit", "the speech is too long for WAV's 4 GB");
  const header = new TextEncoder().encode("RIFF....WAVEfmt ....................data....");
  const view = new DataView(header.buffer);
  view.setUint32(4, 36 + byteCount, true);
  view.setUint32(16, 16, true); // fmt chunk size
  view.setUint16(20, 1, true); // integer samples
  view.setUint16(22, 1, true); // channels
  view.setUint32(24, sampleRate, true);
  view.setUint32(28, 2 * sampleRate, true); // bytes per second
  view.setUint16(32, 2, true); // bytes per frame
  view.setUint16(34, 16, true); // bits per sample
  view.setUint32(40, byteCount, true);
  return header;
}

/** @param {Float32Array} samples */
export function pcm16(samples) {
  const pcm = new Int16Array(samples.length);
  for (let index = 0; index < pcm.length; index++)
    pcm[index] = Math.round(Math.max(-1, Math.min(1, samples[index])) * 32767);
  return pcm;
}
