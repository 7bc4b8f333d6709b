/** The type of each stored value, and the parsers that keep only its well-formed parts. */

/**
 * @typedef {Omit<import("../pixeltalk.js").VoiceOptions, "lexicon" | "silence">} Settings
 * @typedef {{text: string, own: boolean, earlier: string[]}} Draft
 *
 * @typedef {object} Position
 * @property {number} place An offset in the book's text. It equals `length` in a finished book.
 * @property {number} length Of the text when `place` was saved.
 * @property {string} [excerpt] The text that starts at `place`.
 *
 * @typedef {Position & {name: string, title: string, opened: number, lang?: string}} BookRecord
 *   `lang` selected the file's encoding when it was opened.
 *
 * @typedef {{
 *   settings: Settings,
 *   model: {source: string, name: string},
 *   hub: string,
 *   gpu: boolean,
 *   draft: Draft,
 *   lexicon: [string, string][],
 *   pane: import("./reader/panes.js").PaneName,
 *   open: string,
 *   place: {text: string, offset: number},
 *   position: Position & {id: string},
 *   [book: `book:${string}`]: BookRecord,
 * }} Stored
 */

/** @param {unknown} value */
const parseText = (value) => (typeof value === "string" && value.trim() ? value : undefined);

/** @param {unknown} value */
const parseCount = (value) => (Number.isSafeInteger(value) ? Math.max(Number(value), 0) : 0);

/** @param {unknown} value @returns {unknown[]} */
const parseArray = (value) => (Array.isArray(value) ? value : []);

/** @param {Record<string, unknown>} fields @returns {Position} */
const parsePosition = ({ place, length, excerpt }) => ({
  place: parseCount(place),
  length: parseCount(length),
  excerpt: parseText(excerpt),
});

/** @type {Record<keyof Settings, (value: unknown) => unknown>} */
const SETTING_CHECKS = {
  voice: parseText,
  vocoder: parseText,
  lang: parseText,
  speed: Number.isFinite,
  pitch: Number.isFinite,
  intonation: Number.isFinite,
  steps: Number.isFinite,
  seed: Number.isFinite,
};

/**
 * By key. Each takes any JSON value except null, and returns undefined if no part of it is usable.
 * @type {{[Key in keyof Stored]: (value: any) => Stored[Key] | undefined}}
 */
const PARSERS = {
  settings: (value) =>
    Object.fromEntries(
      Object.entries(SETTING_CHECKS)
        .filter(([name, isValid]) => isValid(value[name]))
        .map(([name]) => [name, value[name]]),
    ),
  model: ({ source, name }) =>
    parseText(source) ? { source, name: parseText(name) ?? source } : undefined,
  hub: (value) => (parseText(value) && URL.canParse(value) ? value : undefined),
  gpu: (value) => (typeof value === "boolean" ? value : undefined),
  draft(value) {
    const earlier = parseArray(value.earlier).flatMap((text) => parseText(text) ?? []);
    const text = typeof value === "string" ? value : value.text;
    if (typeof text === "string") return { text, own: value.own !== false, earlier };
    return earlier.length ? { text: "", own: true, earlier } : undefined;
  },
  lexicon: (value) =>
    parseArray(value).flatMap((entry) => {
      const [word, respelling] = parseArray(entry).map(parseText);
      return word && respelling ? [[word, respelling]] : [];
    }),
  pane: (value) => (value === "editor" || value === "book" ? value : undefined),
  open: parseText,
  place: ({ text, offset }) =>
    parseText(text) ? { text, offset: Math.min(parseCount(offset), text.length) } : undefined,
  position: (value) =>
    parseText(value.id) ? { ...parsePosition(value), id: value.id } : undefined,
  "book:"(value) {
    const name = parseText(value.name) ?? parseText(value.title);
    if (!name) return undefined;
    const title = parseText(value.title) ?? name;
    const [opened, lang] = [parseCount(value.opened), parseText(value.lang)];
    return { ...parsePosition(value), name, title, opened, lang };
  },
};

/** @template {keyof Stored} Key @param {Key} key @param {unknown} value */
export function parseStoredValue(key, value) {
  const parse = PARSERS[key.startsWith("book:") ? "book:" : key];
  return /** @type {Stored[Key] | undefined} */ (
    value === undefined || value === null ? undefined : parse(value)
  );
}
