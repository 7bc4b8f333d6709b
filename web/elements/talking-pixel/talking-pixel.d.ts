import type { Outcome, Source, Speaker, SpeakOptions } from "../../pixeltalk.js";

/**
 * The avatar. It reads the attributes `text`, `voice`, `speed`, `pitch`, `intonation` and `mood`,
 * and sets `speaking` and `viseme`.
 */
export class TalkingPixel extends HTMLElement {
  /** The one speaker that it follows. While null, it follows any that no other pixel has. */
  speaker: Speaker | null;
  /** Speaks through `speaker`, or else through a character of the page's shared speaker. */
  speak(source: Source, options?: SpeakOptions): Promise<Outcome>;
  stop(): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "talking-pixel": TalkingPixel;
  }
}
