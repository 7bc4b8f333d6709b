/** @import { Format, Span, SpeechDocument } from "../../pixeltalk.js" */
/** @import { Edit } from "./edits.js" */
/** @import { Highlighter } from "./highlighter.js" */
import { mapOffset } from "./edits.js";

/** The maximum distance from an offset to a word boundary. */
const MAX_WORD_LENGTH = 60;

/** A text with its playback offset and highlighter. */
export class PlayableText {
  /** The start of the current word. */
  offset = 0;
  /** Null once another text is displayed. @type {Highlighter | null} */
  highlighter;
  /** The latest text, if this one was edited during playback. @type {PlayableText | undefined} */
  revision;
  /** The edits that lead to `revision`. @type {Edit[]} */
  #edits = [];

  /**
   * @param {string | SpeechDocument} source
   * @param {string} title
   * @param {Highlighter} highlighter
   * @param {Format} [format]
   */
  constructor(source, title, highlighter, format) {
    this.source = source;
    this.title = title;
    this.format = format;
    this.highlighter = highlighter;
    this.text = typeof source === "string" ? source : source.text;
    this.chapters = typeof source === "string" ? [] : source.chapters;
  }

  /** The index of the chapter that contains `offset`, or -1 before the first. */
  get chapterIndex() {
    return this.chapters.findLastIndex(({ start }) => start <= this.offset);
  }

  /**
   * The start of the next or previous chapter. Entries with no words of their own, such as a part
   * that shares its offset with its first chapter, count as one with the entry after them.
   * @param {1 | -1} step
   */
  findChapterStart(step) {
    if (step > 0) return this.chapters[this.chapterIndex + 1]?.start;
    const end = this.chapters[this.chapterIndex]?.start ?? 0;
    const previous = this.chapters.findLast(({ start }) =>
      /[\p{L}\p{N}]/u.test(this.text.slice(start, end)),
    );
    return previous?.start ?? 0;
  }

  /** @param {PlayableText} revision @param {Edit} edit from the previous revision to `revision` */
  addRevision(revision, edit) {
    this.revision = revision;
    this.#edits.push(edit);
  }

  /**
   * The latest revision, and the offset in it that corresponds to `offset`.
   * @param {number} offset
   * @returns {[PlayableText, number]}
   */
  resolveRevision(offset) {
    if (!this.revision) return [this, offset];
    return [this.revision, this.revision.findWord(this.#edits.reduce(mapOffset, offset)).start];
  }

  /**
   * The written word at an offset, or the next one if that is a space.
   * @param {number} offset
   * @returns {Span}
   */
  findWord(offset) {
    const precedingText = this.text.slice(Math.max(0, offset - MAX_WORD_LENGTH), offset);
    const searchStart = offset - (precedingText.split(/[\s—]|--/).pop() ?? "").length;
    const searchText = this.text.slice(searchStart, offset + MAX_WORD_LENGTH);
    const [match = "", word = ""] = /[\s—]*((?:(?!--)[^\s—])*)/.exec(searchText) ?? [];
    return { start: searchStart + match.length - word.length, end: searchStart + match.length };
  }

  /** @param {number} offset */
  setOffset(offset) {
    this.offset = offset;
    this.highlighter?.clear();
    this.highlighter?.reveal(offset);
  }

  /** Moves to the word at `offset` without scrolling. @param {number} offset */
  markWord(offset) {
    const word = this.findWord(offset);
    this.offset = word.start;
    this.highlighter?.markWord(word);
  }

  /** @param {Span} sentence */
  showSentence(sentence) {
    this.highlighter?.showSentence(sentence);
  }

  /** @param {Span} word */
  showWord(word) {
    this.offset = word.start;
    this.highlighter?.showWord(word);
  }

  /** Called when playback stops, for any reason. */
  resetOffset() {
    this.offset = 0;
    this.highlighter?.clear();
  }

  /** Called when the last word has been played. */
  markFinished() {}
}
