/** Displays a document of any length by rendering only the segments near the viewport. */

/** @import { Span, SpeechDocument } from "../../pixeltalk.js" */
/** @import { RenderSegment } from "./segments.js" */
import { findSegmentIndex, splitSegments } from "./segments.js";

/** Characters rendered on each side. Each segment adds SEGMENT_COST, since it ends a line. */
const RENDER_MARGIN = 7000;
const SEGMENT_COST = 120;

/** Fires "render" when the set of rendered segments changes. */
export class VirtualView extends EventTarget {
  #text = "";
  /** @type {RenderSegment[]} */ #segments = [];
  /** The index of the first rendered segment. */
  #firstIndex = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    super();
    this.root = root;
    root.addEventListener("scroll", () => this.#onScroll(), { passive: true });
  }

  /** @param {Pick<SpeechDocument, "text" | "blocks">} source */
  setDocument(source) {
    this.#text = source.text;
    this.#segments = splitSegments(source);
    this.#firstIndex = 0;
    this.root.replaceChildren();
  }

  /** @param {number} offset */
  ensureRendered(offset) {
    const index = findSegmentIndex(this.#segments, offset);
    if (this.#segments.length && !this.#getElement(index)) this.#renderAround(index);
  }

  /** The rendered part of a span. @param {Span} span */
  getRange({ start, end }) {
    const firstIndex = Math.max(findSegmentIndex(this.#segments, start), this.#firstIndex);
    const lastRenderedIndex = this.#firstIndex + this.root.children.length - 1;
    const lastIndex = Math.min(findSegmentIndex(this.#segments, end - 1), lastRenderedIndex);
    if (firstIndex > lastIndex) return undefined;
    const range = new Range();
    range.setStart(...this.#getDomPosition(firstIndex, start));
    range.setEnd(...this.#getDomPosition(lastIndex, end));
    return range;
  }

  /**
   * Converts a DOM position to an offset in the text.
   * @param {Node | null} node
   * @param {number} offset
   */
  getOffset(node, offset) {
    const index = [...this.root.children].findIndex((element) => element.firstChild === node);
    return index < 0 ? undefined : this.#segments[this.#firstIndex + index].start + offset;
  }

  /** @param {number} offset @returns {Span} */
  findSegment(offset) {
    return this.#segments[findSegmentIndex(this.#segments, offset)] ?? { start: 0, end: 0 };
  }

  /** @param {number} index @returns {Element | undefined} */
  #getElement(index) {
    return this.root.children[index - this.#firstIndex];
  }

  /** @param {number} index @param {number} offset @returns {[Node, number]} */
  #getDomPosition(index, offset) {
    const { start, end } = this.#segments[index];
    const text = /** @type {Text} */ (this.#getElement(index)?.firstChild);
    return [text, Math.min(Math.max(offset, start), end) - start];
  }

  #onScroll() {
    const { scrollTop, scrollHeight, clientHeight, children } = this.root;
    const needsPrevious = this.#firstIndex > 0 && scrollTop < clientHeight;
    const needsNext =
      this.#firstIndex + children.length < this.#segments.length &&
      scrollHeight - scrollTop < 2 * clientHeight;
    if (!needsPrevious && !needsNext) return;
    const middle = this.root.getBoundingClientRect().top + clientHeight / 2;
    const index = [...children].findLastIndex(
      (element) => element.getBoundingClientRect().top <= middle,
    );
    this.#renderAround(this.#firstIndex + Math.max(index, 0));
  }

  /** The last index within RENDER_MARGIN of `index`. @param {number} index @param {1 | -1} step */
  #findMarginIndex(index, step) {
    for (let cost = 0; cost < RENDER_MARGIN && this.#segments[index + step];) {
      index += step;
      cost += this.#segments[index].end - this.#segments[index].start + SEGMENT_COST;
    }
    return index;
  }

  /** Reuses existing elements and preserves their scroll position. @param {number} index */
  #renderAround(index) {
    const anchor = this.#getElement(index);
    const top = anchor?.getBoundingClientRect().top ?? 0;
    const firstIndex = this.#findMarginIndex(index, -1);
    const elements = this.#segments
      .slice(firstIndex, this.#findMarginIndex(index, 1) + 1)
      .map((segment, i) => this.#getElement(firstIndex + i) ?? this.#createElement(segment));
    for (const element of [...this.root.children])
      if (!elements.includes(element)) element.remove();
    const firstReusedIndex = elements.findIndex((element) => element.isConnected);
    this.root.prepend(...elements.slice(0, Math.max(firstReusedIndex, 0)));
    this.root.append(...elements.filter((element) => !element.isConnected));
    this.#firstIndex = firstIndex;
    const shift = anchor ? anchor.getBoundingClientRect().top - top : 0;
    if (shift) this.root.scrollTop += shift;
    this.dispatchEvent(new Event("render"));
  }

  /** @param {RenderSegment} segment */
  #createElement({ kind, start, end }) {
    const element = Object.assign(document.createElement("p"), { dir: "auto" });
    element.append(this.#text.slice(start, end));
    element.dataset.kind = kind;
    const endsStanza = /^[^\n]*\n\s*\n/.test(this.#text.slice(end, end + 20));
    element.classList.toggle("tight", kind === "line" && !endsStanza);
    if (kind === "heading") Object.assign(element, { role: "heading", ariaLevel: "3" });
    return element;
  }
}
