/** Names for exported files. */

/** @import { Section } from "../reader/sections.js" */

/** In code points of up to 4 bytes, since file systems allow 255 bytes for a name. */
const MAX_STEM_LENGTH = 60;

/** @param {string} title @param {number} maxLength */
function createSlug(title, maxLength) {
  const words = title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...words.join("-")].slice(0, maxLength).join("").replace(/-$/, "");
}

/** A file name without its extension. @param {string} title */
export const createStem = (title) => createSlug(title, MAX_STEM_LENGTH) || "speech";

/**
 * A file name without its extension that differs for each of `sections`. It includes the section's
 * number if the headings alone would not differ.
 * @param {string} title @param {Section} section @param {Section[]} sections
 */
export function createSectionStem(title, section, sections) {
  const titleSlug = createSlug(title, MAX_STEM_LENGTH / 2);
  const createHeadingSlug = (/** @type {Section} */ { title: heading }) =>
    createSlug(heading, MAX_STEM_LENGTH - [...titleSlug].length);
  // Most file systems ignore case, and some ignore the Unicode normalization form.
  const slugs = new Set(sections.map((each) => createHeadingSlug(each).normalize().toLowerCase()));
  const isAmbiguous = slugs.size < sections.length || slugs.has("");
  const digitCount = String(sections.length).length;
  const number = isAmbiguous ? String(section.number).padStart(digitCount, "0") : "";
  return [titleSlug, number, createHeadingSlug(section)].filter(Boolean).join("-");
}
