/** The <talking-pixel> element: animates a speaker's state. With `text`, it is also a button. */

/** @import { Progress, Source, Speaker, SpeakOptions } from "../../pixeltalk.js" */
import { everySpeaker, sharedSpeaker } from "../../library/speaker.js";
import { getLook } from "./looks.js";
import { drawPose, CANVAS_SIZE } from "./paint.js";
import { parseViseme, FRAME_MS, MOODS, computePose } from "./pose.js";

const BUSY_STATES = ["loading", "waiting", "speaking", "blocked"];
const STYLE = `
  :host { display: inline-block; position: relative; width: 160px; aspect-ratio: 1; }
  :host([hidden]) { display: none; }
  canvas, button { position: absolute; inset: 0; width: 100%; height: 100%; }
  canvas { object-fit: contain; image-rendering: pixelated; }
  button { border: 0; background: none; cursor: pointer; }`;

/** Speakers bound to one element, which other elements ignore. @type {WeakSet<Speaker>} */
const boundSpeakers = new WeakSet();
/** Clicking an element stops the previously clicked one. @type {TalkingPixel | undefined} */
let lastClickedElement;

// Frameworks also import this on a server, where there is no DOM.
export class TalkingPixel extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes = ["text", "voice", "mood"];

  #canvas = document.createElement("canvas");
  #button = document.createElement("button");
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {Speaker | null} */ #boundSpeaker = null;
  /** @type {Speaker | undefined} */ #ownSpeaker;
  /** @type {Speaker | null} */ #observedSpeaker = null;
  #progress = 0;
  #hasClickError = false;
  #renderedKey = "";
  #animationFrameId = 0;
  #timer = 0;

  constructor() {
    super();
    // Unlike a <style>, a constructed sheet is exempt from the Content Security Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#canvas, this.#button);
    this.#canvas.width = this.#canvas.height = CANVAS_SIZE;
    this.#canvas.setAttribute("role", "img");
    this.#button.hidden = true;
    this.addEventListener("click", () => this.#onClick());

    // A speaker set before the element was defined would hide the accessor.
    if (Object.hasOwn(this, "speaker")) {
      const { speaker } = this;
      Reflect.deleteProperty(this, "speaker");
      this.speaker = speaker;
    }
  }

  get speaker() {
    return this.#boundSpeaker;
  }

  /** @param {Speaker | null} speaker */
  set speaker(speaker) {
    if (this.#boundSpeaker) boundSpeakers.delete(this.#boundSpeaker);
    if (speaker) boundSpeakers.add(speaker);
    this.#boundSpeaker = speaker;
    this.#observeSpeaker(speaker);
  }

  /** @param {Source} source @param {SpeakOptions} [options] */
  speak(source, options) {
    const speaker = this.#boundSpeaker ?? (this.#ownSpeaker ??= sharedSpeaker().character());
    boundSpeakers.add(speaker);
    this.#hasClickError = false;
    this.#observeSpeaker(speaker);
    const numericOptions = ["speed", "pitch", "intonation"]
      .filter((name) => this.hasAttribute(name))
      .map((name) => [name, Number(this.getAttribute(name))]);
    const voice = this.getAttribute("voice") ?? undefined;
    return speaker.speak(source, {
      ...(voice && { voice }),
      ...Object.fromEntries(numericOptions),
      ...options,
    });
  }

  stop() {
    this.#observedSpeaker?.stop();
  }

  connectedCallback() {
    everySpeaker.addEventListener("statechange", this.#onStateChange);
    this.#update();
  }

  disconnectedCallback() {
    everySpeaker.removeEventListener("statechange", this.#onStateChange);
    // Moving an element disconnects it temporarily, which must not stop its speech.
    queueMicrotask(() => this.isConnected || this.#ownSpeaker?.stop());
    this.#update();
  }

  attributeChangedCallback() {
    const text = this.getAttribute("text");
    this.#button.hidden = !text;
    this.#button.setAttribute("aria-label", `Listen: ${text}`);
    this.#update();
  }

  #onClick() {
    const text = this.getAttribute("text");
    if (!text) return;
    if (this.#observedSpeaker?.state === "speaking") return this.stop();
    if (lastClickedElement !== this) lastClickedElement?.stop();
    lastClickedElement = this;
    this.speak(text, { interrupt: true }).catch((error) => {
      this.#hasClickError = true;
      this.#update();
      reportError(error);
    });
  }

  /** @param {Event} event */
  #onStateChange = (event) => {
    const speaker = /** @type {CustomEvent<Speaker>} */ (event).detail;
    const isBusy = BUSY_STATES.includes(this.#observedSpeaker?.state ?? "");
    const isAvailable =
      !this.#boundSpeaker && (speaker === this.#ownSpeaker || !boundSpeakers.has(speaker));
    if (isAvailable && (!isBusy || speaker.state === "speaking")) this.#observeSpeaker(speaker);
    else if (speaker === this.#observedSpeaker) this.#update();
  };

  /** @param {CustomEvent<Progress>} event */
  #onProgress = ({ detail }) => {
    this.#progress = detail.total && detail.loaded / detail.total;
  };

  /** @param {Speaker | null} speaker */
  #observeSpeaker(speaker) {
    this.#observedSpeaker?.removeEventListener("progress", this.#onProgress);
    speaker?.addEventListener("progress", this.#onProgress);
    this.#observedSpeaker = speaker;
    this.#update();
  }

  /** Renders the current state and schedules the next update. */
  #update = () => {
    cancelAnimationFrame(this.#animationFrameId);
    clearTimeout(this.#timer);
    const speaker = this.#observedSpeaker;
    const speaking = this.isConnected && speaker?.state === "speaking";
    if (!this.isConnected && !this.#renderedKey) return; // a constructor may not set attributes

    const viseme = parseViseme(speaking ? speaker.mouth().viseme : "sil");
    const moodAttribute = this.getAttribute("mood");
    const state = this.#hasClickError ? "error" : speaker?.state;
    const mood =
      MOODS.find((m) => m === moodAttribute) ??
      (state === "loading" || state === "error" ? state : "idle");
    const voice = this.getAttribute("voice") ?? speaker?.voice ?? "";
    const time = this.#reducedMotion.matches ? null : performance.now();
    const pose = computePose({ mood, speaking, viseme, progress: this.#progress }, time);

    this.toggleAttribute("speaking", speaking);
    const renderKey = JSON.stringify([voice, pose]);
    if (renderKey !== this.#renderedKey) {
      this.#renderedKey = renderKey;
      this.setAttribute("viseme", viseme);
      this.#canvas.ariaLabel = voice ? `${voice}, a talking pixel` : "A talking pixel";
      drawPose(this.#canvas, getLook(voice), pose);
    }
    if (speaking) this.#animationFrameId = requestAnimationFrame(this.#update);
    else if (this.isConnected) this.#timer = window.setTimeout(this.#update, FRAME_MS);
  };
}

if (globalThis.customElements && !customElements.get("talking-pixel")) {
  customElements.define("talking-pixel", TalkingPixel);
}
