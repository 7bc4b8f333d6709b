/** The book pane: title, chapter list and reading position. */

/** @import { Span, SpeechDocument } from "../../pixeltalk.js" */
/** @import { Position } from "../stored-values.js" */
import { getElement } from "../dom.js";
import { dismissNotice, showNotice } from "../notices.js";
import { reader } from "../playback.js";
import { getItem, setItem, setTabItem, watchOtherTabs } from "../store.js";
import { VirtualView } from "../../library/reader/virtual-view.js";
import { createHighlighter, getActivePaneName, paneEvents, panes, showPane } from "./panes.js";
import { createPosition, resolvePosition } from "./position.js";
import { PlayableText } from "../../library/reader/playable-text.js";
import { findSectionIndex, listSections } from "../../library/reader/sections.js";
import { saveBookFile } from "./book-store.js";

/**
 * @typedef {object} ParsedBook
 * @property {string} id
 * @property {string} name
 * @property {string} title
 * @property {string} [lang]
 * @property {SpeechDocument} document
 * @property {ArrayBuffer} [bytes] The file's content, unless it came from the shelf.
 */

const view = new VirtualView(getElement("pages"));
const highlighter = createHighlighter(view);
const chapterSelect = getElement("chapters", HTMLSelectElement);
const positionSlider = getElement("place", HTMLInputElement);

/** Unlike typed text, a book keeps its offset after a stop, and persists it. */
class Book extends PlayableText {
  /** Where this tab resumes. It equals the text's length once the book is finished. */
  #resumeOffset = 0;
  /** False until this tab moves in the book. Until then it follows what other tabs save. */
  #hasOwnPosition = false;
  /** The offset that the "Go there" notice offers. @type {number | undefined} */
  #otherTabOffset;

  /** @param {ParsedBook} parsed */
  constructor({ id, title, document }) {
    super(document, title, highlighter);
    this.id = id;
    this.document = document;
    this.sections = listSections(this);
  }

  /** A finished book starts again from offset 0. @override @param {number} offset */
  setOffset(offset) {
    const target = offset < this.text.length ? offset : 0;
    // A change of settings seeks to the current offset, which must not replace another tab's.
    const hasMoved = target !== this.offset;
    super.setOffset(target);
    if (hasMoved) this.#savePosition(target);
  }

  /** Saves the sentence's start as the position. @override @param {Span} sentence */
  showSentence(sentence) {
    super.showSentence(sentence);
    this.offset = Math.max(this.offset, sentence.start);
    this.#savePosition(sentence.start);
  }

  /** @override */
  resetOffset() {
    this.offset = this.#resumeOffset;
    highlighter.clear();
    if (this.offset < this.text.length) this.showWord(this.findWord(this.offset));
  }

  /** @override */
  markFinished() {
    this.#savePosition(this.text.length);
  }

  /** @param {Position} [tabPosition] This tab's own, from before a reload. */
  restorePosition(tabPosition) {
    this.#hasOwnPosition = Boolean(tabPosition);
    setTabItem("position", tabPosition && { ...tabPosition, id: this.id });
    if (tabPosition) this.#displayOffset(resolvePosition(tabPosition, this.document));
    this.syncPosition();
  }

  /** Moves to the shelf's position, or offers it if this tab has a different one of its own. */
  syncPosition() {
    const record = getItem(`book:${this.id}`);
    const offset = record ? resolvePosition(record, this.document) : this.#resumeOffset;
    if (!this.#hasOwnPosition && reader.playable !== this) return this.#displayOffset(offset);
    if (offset === this.#resumeOffset) return;
    const onClick = () => {
      const target = this.#otherTabOffset ?? offset;
      this.#otherTabOffset = undefined;
      dismissNotice("position");
      reader.seek(this, Math.min(target, this.text.length - 1));
    };
    if (this.#otherTabOffset === undefined) {
      const action = { label: "Go there", onClick };
      showNotice("position", "Another tab has saved a different place in this book.", { action });
    }
    this.#otherTabOffset = offset;
  }

  /** Shows `offset` without saving it. @param {number} offset */
  #displayOffset(offset) {
    this.#showPosition(offset);
    highlighter.reveal(Math.min(offset, this.text.length - 1));
    this.resetOffset();
  }

  /** @param {number} offset */
  #savePosition(offset) {
    this.#hasOwnPosition = true;
    const position = createPosition(this.text, offset);
    setTabItem("position", { ...position, id: this.id });
    const record = getItem(`book:${this.id}`); // undefined if another tab has just removed the book
    if (record) setItem(`book:${this.id}`, { ...record, ...position });
    this.#showPosition(offset);
  }

  /** @param {number} offset */
  #showPosition(offset) {
    this.#resumeOffset = offset;
    if (!positionSlider.matches(":active"))
      positionSlider.valueAsNumber = (100 * offset) / this.text.length;
    const index = findSectionIndex(this.sections, offset);
    if (chapterSelect.selectedIndex !== index) chapterSelect.selectedIndex = index;
    showPercent();
  }
}

/** @type {Book | undefined} */
let book;
/**
 * Settles when the most recently requested book is displayed.
 * @type {Promise<Book> | undefined}
 */
let bookPromise;
/**
 * The book that is being parsed. A file's `id` is unknown until then, so `removedIds` collects the
 * books that leave the shelf meanwhile.
 * @type {{id?: string, removedIds: Set<string>} | undefined}
 */
let pendingRequest;

export const getOpenBookId = () => book?.id;

function showPercent() {
  const percent = `${Math.floor(positionSlider.valueAsNumber)}%`;
  getElement("percent").textContent = percent;
  positionSlider.setAttribute("aria-valuetext", percent);
}

/** @param {string | undefined} title */
function showTitle(title) {
  getElement("book").hidden = title === undefined;
  getElement("book-title").textContent = title ?? "";
  if (title === undefined) showPane("editor");
}

function unloadBook() {
  if (book && reader.playable === book) reader.stop();
  book?.document.close();
  book = undefined;
  dismissNotice("position");
  view.setDocument({ text: "", blocks: [] });
  highlighter.reset();
  chapterSelect.hidden = true;
}

function closeBook() {
  if (!book) reader.stop(); // Speak may be waiting for it to open
  unloadBook();
  bookPromise = pendingRequest = undefined;
  setItem("open", undefined);
  showTitle(undefined);
}

/** Returns to the book that was open before the pending one, if any. */
function cancelOpening() {
  pendingRequest = undefined;
  bookPromise = book && Promise.resolve(book);
  setItem("open", book?.id);
  showTitle(book?.title);
}

/** Closes a book that is leaving the shelf, or cancels its opening. @param {string} id */
export function discardBook(id) {
  pendingRequest?.removedIds.add(id);
  if (id === book?.id) {
    if (pendingRequest) unloadBook();
    else closeBook();
  }
  if (id === pendingRequest?.id) {
    reader.stop(); // Speak may be waiting for it to open
    cancelOpening();
  }
}

/** @param {ParsedBook} parsed @param {Position} [tabPosition] */
function showBook(parsed, tabPosition) {
  const { id, name, title, lang, document, bytes } = parsed;
  unloadBook();
  book = new Book(parsed);
  if (bytes) saveBookFile(id, bytes);
  const savedRecord = getItem(`book:${id}`);
  const offset = savedRecord ? resolvePosition(savedRecord, document) : 0;
  const position = createPosition(document.text, offset);
  setItem(`book:${id}`, { ...position, name, title, lang, opened: Date.now() });
  setItem("open", id);
  showTitle(title);
  chapterSelect.replaceChildren();
  for (const section of book.sections) chapterSelect.add(new Option(section.title));
  chapterSelect.hidden = !book.sections.length;
  view.setDocument(document);
  book.restorePosition(tabPosition);
  return book;
}

/**
 * Shows a book once it is parsed. If that fails, the book that was open stays.
 * @param {string} name shown meanwhile
 * @param {Promise<ParsedBook>} parsePromise
 * @param {{id?: string, tabPosition?: Position}} [options] for a book from the shelf
 */
export function openBook(name, parsePromise, { id, tabPosition } = {}) {
  reader.stop();
  showTitle(`Opening ${name}…`);
  const request = (pendingRequest = { id, removedIds: new Set() });
  bookPromise = parsePromise
    .then((parsed) => {
      if (pendingRequest !== request || request.removedIds.has(parsed.id)) {
        parsed.document.close();
        throw new DOMException(`Opening ${name} was cancelled`, "AbortError");
      }
      pendingRequest = undefined;
      return showBook(parsed, tabPosition);
    })
    .catch((error) => {
      if (pendingRequest === request) cancelOpening();
      const isRemoved = id && request.removedIds.has(id);
      throw isRemoved ? new DOMException(`Opening ${name} was cancelled`, "AbortError") : error;
    });
  return bookPromise;
}

/** @param {string} key A stored key that another tab has changed. */
function handleStorageChange(key) {
  if (!key.startsWith("book:")) return;
  const id = key.slice("book:".length);
  if (!getItem(`book:${id}`)) discardBook(id);
  else if (id === book?.id) book.syncPosition();
}

/** @returns {Span | undefined} */
function getSelectedSpan() {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  const start = view.getOffset(range.startContainer, range.startOffset);
  if (start === undefined) return undefined;
  const end = view.getOffset(range.endContainer, range.endOffset) ?? view.findSegment(start).end;
  return { start, end };
}

/** @param {MouseEvent} event */
function getPointerOffset({ clientX, clientY }) {
  // Safari has only caretRangeFromPoint, and Firefox only caretPositionFromPoint.
  const position = document.caretPositionFromPoint?.(clientX, clientY);
  if (position) return view.getOffset(position.offsetNode, position.offset);
  const range = document.caretRangeFromPoint?.(clientX, clientY);
  return range ? view.getOffset(range.startContainer, range.startOffset) : undefined;
}

export function setUpBook() {
  panes.book = {
    getPlayable: () => bookPromise ?? Promise.reject(new Error("No book is open.")),
    getSelection: getSelectedSpan,
    getExcerpt() {
      const { start, end } = getSelectedSpan() ?? view.findSegment(book?.offset ?? 0);
      return book?.text.slice(start, end) ?? "";
    },
  };
  watchOtherTabs(handleStorageChange);
  view.addEventListener("render", () => highlighter.repaint());
  paneEvents.addEventListener("change", () => {
    if (book && getActivePaneName() === "book") highlighter.reveal(book.offset);
  });
  view.root.addEventListener("click", (event) => {
    const offset =
      event.target === view.root || getSelectedSpan() ? undefined : getPointerOffset(event);
    if (book && offset !== undefined) reader.playFrom(book, offset);
  });
  chapterSelect.addEventListener("change", () => {
    if (book) reader.seek(book, book.sections[chapterSelect.selectedIndex].start);
  });
  positionSlider.addEventListener("input", showPercent);
  positionSlider.addEventListener("change", () => {
    if (!book) return;
    const lastOffset = book.text.trimEnd().length - 1;
    const offset = Math.floor((positionSlider.valueAsNumber / 100) * lastOffset);
    reader.seek(book, book.findWord(offset).start);
  });
  getElement("show-book").addEventListener("click", () => {
    showPane("book");
    view.root.focus();
  });
  getElement("close-book").addEventListener("click", () => {
    closeBook();
    getElement("open").focus();
  });
}
