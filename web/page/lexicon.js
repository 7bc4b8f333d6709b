/** The user's pronunciation lexicon. */

import { getSettings, settingsEvents } from "./settings.js";
import { getItem, setItem } from "./store.js";

/** Respellings by written form. @returns {Record<string, string>} */
export const getLexicon = () => Object.fromEntries(getItem("lexicon") ?? []);

/** Only the English front end produces phones and accepts respellings. */
export const isEnglish = () => (getSettings().lang ?? "en") === "en";

/** The options for every call that reads the user's text. */
export const getSpeechOptions = () => ({
  ...getSettings(),
  lexicon: isEnglish() ? getLexicon() : undefined,
});

const collator = new Intl.Collator("en", { sensitivity: "base" });

/** @param {string} word */
const normalizeWord = (word) => word.replace(/\s+/g, " ").replace(/[‘’ʼ]/g, "'");

/**
 * The saved spelling of `written`: the exact one, or else one that differs only in what the engine
 * ignores, which is case, accents, spacing and the kind of apostrophe.
 * @param {string} written
 */
export function findSavedWord(written) {
  const words = Object.keys(getLexicon());
  if (words.includes(written)) return written;
  const normalized = normalizeWord(written);
  return words.findLast((word) => collator.compare(normalizeWord(word), normalized) === 0);
}

/**
 * The spelling whose entry also applies to the other. For a common word, a lower-case entry
 * applies to every case, and a capitalized one also to upper case.
 * @param {string} written @param {string} saved
 */
function selectSpelling(written, saved) {
  const findLowerCase = (/** @type {number} */ start) =>
    [written, saved].find((word) => word.slice(start) === word.slice(start).toLowerCase());
  return findLowerCase(0) ?? findLowerCase(1) ?? written;
}

/**
 * The lexicon with one entry changed, or removed by an empty respelling.
 * @param {string} written
 * @param {string} respelling
 */
export function createUpdatedLexicon(written, respelling) {
  const saved = findSavedWord(written) ?? written;
  const otherEntries = Object.entries(getLexicon()).filter(([key]) => key !== saved);
  if (!written || !respelling) return Object.fromEntries(otherEntries);
  return Object.fromEntries([...otherEntries, [selectSpelling(written, saved), respelling]]);
}

/** @param {Record<string, string>} entries */
export function saveLexicon(entries) {
  setItem("lexicon", Object.entries(entries));
  settingsEvents.dispatchEvent(new Event("change"));
}
