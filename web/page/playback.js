/** Connects a ReaderController to the page's speaker, panes and notices. */

import { ReaderController } from "../library/reader/controller.js";
import { loadEngine, loadInBackground, tts } from "./engine.js";
import { getSpeechOptions } from "./lexicon.js";
import { describeSkipped, dismissNotice, showError, showNotice } from "./notices.js";
import { getActivePane } from "./reader/panes.js";

export const reader = new ReaderController(tts, {
  getPlayable: () => getActivePane().getPlayable(),
  getSpeechOptions,
  loadSpeaker: loadEngine,
  onSkipped: (skipped) => showNotice("skipped", describeSkipped(skipped)),
  onError: (error, canRetry) => showError(error, canRetry ? RETRY_ACTION : undefined),
});
reader.addEventListener("play", () => dismissNotice("error"));

export const RETRY_ACTION = {
  label: "Try again",
  onClick: () => (reader.state === "failed" ? reader.resume() : loadInBackground()),
};

export function speakActivePane() {
  dismissNotice("skipped");
  reader.restart();
}
