/** The editor pane. */

import { getElement } from "../dom.js";
import { reader } from "../playback.js";
import { getTabItem, setTabItem } from "../store.js";
import { findEdit } from "../../library/reader/edits.js";
import { createHighlighter, getActivePaneName, panes, showPane } from "./panes.js";
import { PlayableText } from "../../library/reader/playable-text.js";

export const textArea = getElement("text", HTMLTextAreaElement);
const mirror = getElement("mirror").appendChild(new Text());

/** Fires "change" when the text has changed. */
export const editorEvents = new EventTarget();

const highlighter = createHighlighter({
  root: getElement("editor-scroll"),
  ensureRendered() {},
  getRange({ start, end }) {
    const range = new Range();
    range.setStart(mirror, Math.min(start, mirror.length));
    range.setEnd(mirror, Math.min(end, mirror.length));
    return range;
  },
});

/** For the current text. Playback in progress keeps its own. @type {PlayableText} */
let playable;

/** @param {boolean} isReplacement whether the new text is unrelated to the previous one */
function syncText(isReplacement = true) {
  const previous = playable;
  const text = textArea.value;
  // The trailing space gives an empty last line its height.
  mirror.data = `${text} `;
  highlighter.reset();
  if (previous) previous.highlighter = null;
  const title = /\S+(?:[^\S\n]+\S+){0,5}/.exec(text)?.[0].slice(0, 60) ?? "";
  const format = /^\s*<speak[\s>]/.test(text) ? "ssml" : undefined;
  playable = new PlayableText(text, title, highlighter, format);
  if (previous) revisePlayback(previous, isReplacement);
  editorEvents.dispatchEvent(new Event("change"));
}

/**
 * Speech in progress continues with its own text. After a pause, it resumes in the edited text.
 * @param {PlayableText} previous @param {boolean} isReplacement
 */
function revisePlayback(previous, isReplacement) {
  const current = reader.playable;
  if (!current || (current.revision ?? current) !== previous) return;
  const edit = isReplacement
    ? { start: 0, end: Infinity, insertedLength: playable.text.length }
    : findEdit(previous.text, playable.text);
  current.addRevision(playable, edit);
  if (reader.isPlaying) return;
  if (playable.text.trim()) reader.suspendAt(current, current.offset);
  else reader.stop();
}

/** @param {string} text */
export function setText(text) {
  textArea.value = text;
  syncText();
}

/** Saves the playback offset on unload and restores it after a reload. */
export function setUpEditorPosition() {
  const position = getTabItem("place");
  if (position?.text === playable.text && getActivePaneName() === "editor")
    reader.seek(playable, position.offset);
  addEventListener("pagehide", () => {
    const { text, offset: offset } = playable;
    setTabItem("place", reader.playable === playable ? { text, offset } : undefined);
  });
}

export function setUpEditor() {
  panes.editor = {
    async getPlayable() {
      if (textArea.value !== playable.text) syncText();
      if (!textArea.value.trim())
        throw new Error("There is no text to read. Type some, or open a file.");
      return playable;
    },
    getSelection: () =>
      reader.playable === playable && textArea.selectionStart === textArea.selectionEnd
        ? undefined
        : { start: textArea.selectionStart, end: textArea.selectionEnd },
    getExcerpt: () => textArea.value,
  };
  let isAllSelected = false;
  textArea.addEventListener("beforeinput", () => {
    isAllSelected = textArea.selectionEnd - textArea.selectionStart === textArea.value.length;
  });
  textArea.addEventListener("input", () => {
    syncText(isAllSelected);
    showPane("editor");
  });
  textArea.addEventListener("click", () => {
    const { selectionStart, selectionEnd } = textArea;
    // A click below the text puts the caret at its end, and must not reader.seek.
    const isOnWord =
      selectionStart === selectionEnd && selectionEnd < playable.text.trimEnd().length;
    if (isOnWord && getActivePaneName() === "editor" && reader.playable === playable) {
      if (reader.isPlaying) reader.playFrom(playable, selectionStart);
      else reader.suspendAt(playable, selectionStart);
    }
    showPane("editor");
  });
  syncText();
}
