/** Splits a document's blocks into segments short enough for fast layout. */

/** @typedef {import("../../pixeltalk.js").SpeechDocument["blocks"][number]} RenderSegment */

const MAX_SEGMENT_LENGTH = 3000;

/**
 * @param {Pick<import("../../pixeltalk.js").SpeechDocument, "text" | "blocks">} book
 * @returns {RenderSegment[]}
 */
export function splitSegments({ text, blocks }) {
  const segments = [];
  for (const { kind, end, start: blockStart } of blocks) {
    let start = blockStart;
    while (end - start > MAX_SEGMENT_LENGTH) {
      const candidate = text.slice(start, start + MAX_SEGMENT_LENGTH);
      const breakOffsets = [". ", "\n", " "].map((gap) => candidate.lastIndexOf(gap) + gap.length);
      const splitsSurrogatePair = /[\ud800-\udbff]$/.test(candidate);
      const length =
        breakOffsets.find((gap) => gap > MAX_SEGMENT_LENGTH / 2) ??
        MAX_SEGMENT_LENGTH - Number(splitsSurrogatePair);
      segments.push({ kind, start, end: start + length });
      start += length;
    }
    segments.push({ kind, start, end });
  }
  return segments;
}

/**
 * The index of the last segment that starts at or before `offset`, or 0.
 * @param {RenderSegment[]} segments
 * @param {number} offset
 */
export function findSegmentIndex(segments, offset) {
  let [low, high] = [0, segments.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (segments[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
