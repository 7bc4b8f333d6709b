/**
 * The page's key-value store. Each entry includes the format version.
 *
 * Sites of one origin share Web Storage, so each writes only keys that carry its own path. Earlier
 * releases wrote unscoped keys, which may belong to any of the sites: every site reads one until it
 * has an entry of its own for that key.
 */

/** @import { Stored } from "./stored-values.js" */
import { dismissNotice, showNotice } from "./notices.js";
import { parseStoredValue } from "./stored-values.js";

export const FORMAT_VERSION = 1;
const UNSCOPED_PREFIX = "pixeltalk:";
/** @param {string} sitePath URL-encoded, so it contains no space. */
const getPrefix = (sitePath) => `${UNSCOPED_PREFIX}${sitePath} `;
const PREFIX = getPrefix(new URL("..", import.meta.url).pathname);
/** Also written to sessionStorage, so that a reloaded tab restores its own values. */
const PER_TAB_KEYS = ["draft", "open", "pane"];

/** @typedef {"localStorage" | "sessionStorage"} StorageName */

/** The in-memory fallback for denied or full storage. @type {Map<string, unknown>} */
const unsavedValues = new Map();
let hasWarned = false;

/**
 * Null if there is no entry. One without a value marks a deleted key.
 * @param {string} prefixedKey @param {StorageName} storage
 * @returns {{version?: number, value?: unknown} | null}
 */
function readEntry(prefixedKey, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(prefixedKey) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {StorageName} [storage] */
const resolveEntry = (key, storage) =>
  readEntry(PREFIX + key, storage) ?? readEntry(UNSCOPED_PREFIX + key, storage);

/** @param {unknown} value */
const serializeEntry = (value) => JSON.stringify({ version: FORMAT_VERSION, value });

/** @template {keyof Stored} Key @param {Key} key @returns {Stored[Key] | undefined} */
export function getItem(key) {
  const stored = resolveEntry(key);
  const saved = stored?.version === FORMAT_VERSION ? stored.value : undefined;
  return parseStoredValue(key, unsavedValues.has(key) ? unsavedValues.get(key) : saved);
}

/**
 * This tab's value from sessionStorage, or else the shared value.
 * @template {keyof Stored} Key @param {Key} key
 */
export function getTabItem(key) {
  const entry = resolveEntry(key, "sessionStorage");
  const isCurrentFormat = entry?.version === FORMAT_VERSION;
  const isDeleted = isCurrentFormat && entry.value === undefined;
  const tabValue = isCurrentFormat ? parseStoredValue(key, entry.value) : undefined;
  const value = isDeleted ? undefined : (tabValue ?? getItem(key));
  setTabItem(key, value);
  return value;
}

/** @template {keyof Stored} Key @param {Key} key @param {Stored[Key] | undefined} value */
export function setTabItem(key, value) {
  try {
    // If setItem throws, no stale value may remain.
    for (const prefix of [PREFIX, UNSCOPED_PREFIX]) sessionStorage.removeItem(prefix + key);
    sessionStorage.setItem(PREFIX + key, serializeEntry(value));
  } catch {
    // A reload falls back to localStorage.
  }
}

/** @template {keyof Stored} Key @param {Key} key @param {Stored[Key] | undefined} value */
export function setItem(key, value) {
  if (PER_TAB_KEYS.includes(key)) setTabItem(key, value);
  const hadUnsaved = unsavedValues.size > 0;
  unsavedValues.set(key, value);
  const [scoped, unscoped] = [readEntry(PREFIX + key), readEntry(UNSCOPED_PREFIX + key)];
  if ([scoped, unscoped].some((entry) => Number(entry?.version) > FORMAT_VERSION)) {
    return warnUnsaved("A newer pixeltalk has saved data here");
  }
  try {
    if (value === undefined && !unscoped) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, serializeEntry(value));
    // `hasWarned` may be set for a book's file, which a successful write here does not save.
    if (unsavedValues.delete(key) && hadUnsaved && !unsavedValues.size) clearWarning();
  } catch {
    warnUnsaved();
  }
}

function listStorageKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return []; // Storage is denied, so `unsavedValues` has everything.
  }
}

/** The remainder of each key that starts with `prefix`. @param {string} prefix */
export function listKeySuffixes(prefix) {
  const storedKeys = listStorageKeys().flatMap((key) => {
    const matched = [PREFIX, UNSCOPED_PREFIX].find((start) => key.startsWith(start));
    return matched ? key.slice(matched.length) : [];
  });
  return [...new Set([...unsavedValues.keys(), ...storedKeys])]
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length));
}

/** The key prefix of each site on this origin that has stored a value. */
const listWrittenPrefixes = () =>
  listStorageKeys().flatMap((key) => /^pixeltalk:\/\S* /.exec(key)?.[0] ?? []);

/** The key prefix of each site on this origin whose service worker has cached its page. */
async function listCachedPrefixes() {
  try {
    return (await caches.keys()).flatMap((name) => {
      const [kind, scope] = name.split(" ");
      return kind === "pixeltalk-page" ? getPrefix(new URL(scope).pathname) : [];
    });
  } catch {
    return [];
  }
}

/**
 * Deletes `key` for this site, and its unscoped entry once no other site reads that. Resolves to
 * whether no site of this origin has a value for `key` any more.
 * @param {keyof Stored} key
 */
export async function deleteItem(key) {
  setItem(key, undefined);
  const cachedPrefixes = await listCachedPrefixes();
  const prefixes = [...new Set([...cachedPrefixes, ...listWrittenPrefixes()])];
  // Only its cache reveals a site that has not run since the keys were scoped. If this site has
  // none, service workers may be blocked, and `prefixes` may be incomplete.
  const isComplete = cachedPrefixes.includes(PREFIX);
  if (isComplete && prefixes.every((prefix) => readEntry(prefix + key))) {
    localStorage.removeItem(UNSCOPED_PREFIX + key);
  }
  return [UNSCOPED_PREFIX, ...prefixes].every((prefix) => !readEntry(prefix + key)?.value);
}

/**
 * Calls `listener` when another tab changes a value of this site.
 * @param {(key: string) => void} listener
 */
export function watchOtherTabs(listener) {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) listener(key.slice(PREFIX.length));
  });
}

function clearWarning() {
  dismissNotice("storage");
  hasWarned = false;
}

export function warnUnsaved(cause = "This browser's storage is full or blocked") {
  if (!hasWarned)
    showNotice("storage", `${cause}, so your changes last only until you close the page.`);
  hasWarned = true;
}
