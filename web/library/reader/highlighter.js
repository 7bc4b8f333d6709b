/** Highlights the spoken text and scrolls it into view, without modifying the DOM. */

/** @import { Span } from "../../pixeltalk.js" */

/**
 * @typedef {object} View
 * @property {HTMLElement} root
 * @property {(span: Span) => Range | undefined} getRange undefined where that text is not rendered
 * @property {(offset: number) => void} ensureRendered renders the text at `offset`, if it is not yet
 */

/** The minimum time for which a user's scroll suspends auto-scrolling. */
const AUTO_SCROLL_DELAY_MS = 2500;
const MAX_SKIPPED_SPANS = 200;
const SCROLL_KEYS = /^(Page|Home|End|ArrowUp|ArrowDown)/;

export class Highlighter {
  #view;
  #onVisibility;
  /** @type {Span | undefined} */ #word;
  /** @type {Span | undefined} */ #sentence;
  /** @type {Span[]} */ #skipped = [];
  /** Null while auto-scrolling. @type {number | null} */
  #userScrollTime = null;
  /** This instance's part of the global `CSS.highlights`. @type {Map<string, Range[]>} */
  #rangesByName = new Map();

  /**
   * @param {View} view
   * @param {(isVisible: boolean) => void} onVisibility False if the user scrolled the word out of view.
   */
  constructor(view, onVisibility) {
    this.#onVisibility = onVisibility;
    this.#view = view;
    const { root } = view;
    const suspendAutoScroll = () => (this.#userScrollTime = performance.now());
    for (const type of ["wheel", "touchmove", "pointerdown"])
      root.addEventListener(type, suspendAutoScroll, { passive: true });
    root.addEventListener("keydown", ({ key }) => SCROLL_KEYS.test(key) && suspendAutoScroll());
  }

  revealCurrentWord() {
    if (this.#word) this.reveal(this.#word.start);
  }

  /** @param {Span} word */
  showWord(word) {
    this.#word = word;
    if (this.#userScrollTime === null) this.#scrollToOffset(word.start, "smooth");
    else if (this.#view.root.clientHeight) {
      const isVisible = this.#isVisible(word.start, 0);
      if (isVisible && performance.now() - this.#userScrollTime > AUTO_SCROLL_DELAY_MS)
        this.#userScrollTime = null;
      this.#onVisibility(isVisible);
    }
    this.#setHighlight("word", [word], 2);
  }

  /** Highlights only `word`, without scrolling. @param {Span} word */
  markWord(word) {
    this.#word = word;
    this.#sentence = undefined;
    this.repaint();
  }

  /** @param {Span} sentence */
  showSentence(sentence) {
    this.#sentence = sentence;
    this.#setHighlight("sentence", [sentence], 1);
  }

  /** @param {Span} span */
  showSkipped(span) {
    this.#skipped = [...this.#skipped.slice(-MAX_SKIPPED_SPANS), span];
    this.#setHighlight("skipped", this.#skipped, 3);
  }

  /** Scrolls to `offset` and resumes auto-scrolling. @param {number} offset */
  reveal(offset) {
    this.#userScrollTime = null;
    this.#onVisibility(true);
    this.#scrollToOffset(offset, "instant");
  }

  /** Removes the word and sentence highlights. Skipped spans remain. */
  clear() {
    this.#word = this.#sentence = undefined;
    this.#onVisibility(true);
    this.repaint();
  }

  /** Removes all highlights. Call it when the text is replaced. */
  reset() {
    this.#skipped = [];
    this.clear();
  }

  /** Call when the view has rendered other text. */
  repaint() {
    this.#setHighlight("sentence", this.#sentence ? [this.#sentence] : [], 1);
    this.#setHighlight("word", this.#word ? [this.#word] : [], 2);
    this.#setHighlight("skipped", this.#skipped, 3);
  }

  /** @param {string} name @param {Span[]} spans @param {number} priority */
  #setHighlight(name, spans, priority) {
    if (!CSS.highlights) return;
    const highlight = CSS.highlights.get(name) ?? Object.assign(new Highlight(), { priority });
    const ranges = spans.flatMap((span) => this.#view.getRange(span) ?? []);
    for (const range of this.#rangesByName.get(name) ?? []) highlight.delete(range);
    for (const range of ranges) highlight.add(range);
    this.#rangesByName.set(name, ranges);
    CSS.highlights.set(name, highlight);
  }

  /** @param {number} offset */
  #getRect(offset) {
    return this.#view.getRange({ start: offset, end: offset + 1 })?.getClientRects()[0];
  }

  /**
   * @param {number} offset
   * @param {number} margin the fraction of the viewport's height to exclude at the bottom
   */
  #isVisible(offset, margin) {
    const rect = this.#getRect(offset);
    const viewport = this.#view.root.getBoundingClientRect();
    const bottom = viewport.bottom - margin * viewport.height;
    return Boolean(rect && rect.top >= viewport.top && rect.bottom <= bottom);
  }

  /** @param {number} offset @param {"smooth" | "instant"} behavior */
  #scrollToOffset(offset, behavior) {
    const { root } = this.#view;
    if (!root.clientHeight || this.#isVisible(offset, 0.15)) return;
    this.#view.ensureRendered(offset);
    const rect = this.#getRect(offset);
    if (!rect) return;
    const viewport = root.getBoundingClientRect();
    const top = rect.top - viewport.top - viewport.height / 4;
    const isInstant =
      document.hidden ||
      Math.abs(top) > viewport.height ||
      matchMedia("(prefers-reduced-motion: reduce)").matches;
    root.scrollBy({ top, behavior: isInstant ? "instant" : behavior });
  }
}
