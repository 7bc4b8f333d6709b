/** The two panes, editor and book. Commands apply to the active one. */

/** @import { Span } from "../../pixeltalk.js" */
import { Highlighter } from "../../library/reader/highlighter.js";
import { getElement } from "../dom.js";
import { setItem } from "../store.js";

/**
 * @typedef {import("../../library/reader/playable-text.js").PlayableText} PlayableText
 * @typedef {"editor" | "book"} PaneName
 *
 * @typedef {object} Pane
 * @property {() => Promise<PlayableText>} getPlayable rejects if there is nothing to read
 * @property {() => Span | undefined} getSelection
 * @property {() => string} getExcerpt the text for a share link
 */

/** Each pane registers itself during setup. */
export const panes = /** @type {Record<PaneName, Pane>} */ ({});

/** Fires "change" when the active pane changes. */
export const paneEvents = new EventTarget();

export const getActivePaneName = () => /** @type {PaneName} */ (getElement("sheet").dataset.pane);
export const getActivePane = () => panes[getActivePaneName()];

/** @param {PaneName} name */
export function showPane(name) {
  if (name === getActivePaneName()) return;
  getElement("sheet").dataset.pane = name;
  setItem("pane", name);
  paneEvents.dispatchEvent(new Event("change"));
}

/** @param {import("../../library/reader/highlighter.js").View} view */
export function createHighlighter(view) {
  const followButton = getElement("follow");
  const highlighter = new Highlighter(view, (isVisible) => (followButton.hidden = isVisible));
  followButton.addEventListener("click", () => highlighter.revealCurrentWord());
  return highlighter;
}
