/** Reading positions that stay valid when an update extracts different text from the same file. */

/** @import { SpeechDocument } from "../../pixeltalk.js" */
/** @import { Position } from "../stored-values.js" */

const EXCERPT_LENGTH = 60;

/** @param {string} text @param {number} offset @returns {Position} */
export const createPosition = (text, offset) => ({
  place: offset,
  length: text.length,
  excerpt: text.slice(offset, offset + EXCERPT_LENGTH),
});

/** @param {Position} position */
export const getPercent = ({ place, length }) => (length ? Math.min(place / length, 1) * 100 : 0);

/**
 * The offset of a position in the document's text. If the text has changed, that is the nearest
 * occurrence of the excerpt, or else the start of the block at the same fraction of the text.
 * @param {Position} position
 * @param {Pick<SpeechDocument, "text" | "blocks">} document
 */
export function resolvePosition({ place, length, excerpt }, { text, blocks }) {
  if (place >= (length || text.length)) return place === length ? text.length : 0;
  if (!length || length === text.length) return place;
  const estimate = Math.round((place * text.length) / length);
  const matches = excerpt
    ? [text.lastIndexOf(excerpt, estimate), text.indexOf(excerpt, estimate)]
    : [];
  const [nearest] = matches
    .filter((offset) => offset >= 0)
    .sort((a, b) => Math.abs(a - estimate) - Math.abs(b - estimate));
  return nearest ?? blocks.findLast(({ start }) => start <= estimate)?.start ?? 0;
}
