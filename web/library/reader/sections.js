/** A book's chapters, with the text before the first as a section of its own. */

/**
 * @typedef {object} Section
 * @property {string} title
 * @property {number} number The chapter's, from 1. The front matter's is 0.
 * @property {number} start
 * @property {number} end
 */

/**
 * Empty if the book has fewer than two chapters.
 * @param {Pick<import("./playable-text.js").PlayableText, "chapters" | "text">} playable
 * @returns {Section[]}
 */
export function listSections({ chapters, text }) {
  if (chapters.length < 2) return [];
  const sections = chapters.map(({ title, start }, index) => ({
    title: title || `Part ${index + 1}`,
    number: index + 1,
    start,
    end: chapters[index + 1]?.start ?? text.length,
  }));
  const end = chapters[0].start;
  const hasFrontMatter = /\S/.test(text.slice(0, end));
  return hasFrontMatter
    ? [{ title: "Front matter", number: 0, start: 0, end }, ...sections]
    : sections;
}

/** @param {Section[]} sections @param {number} offset */
export function findSectionIndex(sections, offset) {
  const index = sections.findLastIndex(({ start }) => start <= offset);
  return Math.max(index, 0);
}
