/** The pixel and its speech bubble: loading, errors and measured speed. */

/** @import { State } from "../pixeltalk.js" */
import { TalkingPixel } from "../elements/talking-pixel/talking-pixel.js";
import { getElement } from "./dom.js";
import { tts } from "./engine.js";
import { showError, dismissNotice } from "./notices.js";
import { reader, RETRY_ACTION } from "./playback.js";
import { getSettings, settingsEvents } from "./settings.js";
import { getPreviewVoice } from "./voice-picker.js";

const LISTENING_MS = 1200;

/** @type {Partial<Record<State, string>>} */
const STATE_MESSAGES = {
  loading: "Waking up…",
  waiting: "Reading aloud…",
  speaking: "Reading aloud…",
  paused: "Paused. Take your time.",
  blocked: "Tap anywhere to let me make sound.",
  error: "Oh no, something broke.",
};

const pixel = getElement("pixel", TalkingPixel);
const statusElement = getElement("saying");
const statsElement = getElement("figures");
const progressBar = getElement("loading", HTMLProgressElement);
let listeningTimer = 0;

/** @param {HTMLElement} element @param {string} text */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function renderStatus() {
  const previewVoice = getPreviewVoice();
  const voice = previewVoice ?? getSettings().voice;
  if (voice) pixel.setAttribute("voice", voice);
  const state = tts.state === "idle" && reader.isPauseRequested ? "paused" : tts.state;
  const greeting = `Hi${voice ? `, I'm ${voice}` : ""}!`;
  const isPreviewing = previewVoice && ["waiting", "speaking"].includes(state);
  const message = STATE_MESSAGES[state] ?? `${greeting} What shall I read?`;
  setText(statusElement, isPreviewing ? greeting : message);
  progressBar.hidden = tts.state !== "loading";
  if (tts.state === "loading") return;

  const { firstAudioMs, audioSeconds, workMs } = tts.stats;
  const ratio = (1000 * audioSeconds) / workMs;
  const speed = ratio.toFixed(ratio < 10 ? 1 : 0);
  const hasStats = firstAudioMs !== null && workMs > 0;
  const summary = `First audio in ${Math.round(firstAudioMs ?? 0)} ms · ${speed}× real time`;
  setText(statsElement, hasStats ? summary : "");
}

function onStateChange() {
  // Screen reader announcements must not overlap the speech.
  statusElement.ariaLive = ["waiting", "speaking"].includes(tts.state) ? "off" : "polite";
  if (tts.state === "error") showError(tts.error, RETRY_ACTION);
  if (tts.state === "loading") dismissNotice("error");
  renderStatus();
}

export function setUpStage() {
  pixel.speaker = tts;
  pixel.removeAttribute("mood");
  tts.addEventListener("statechange", onStateChange);
  tts.addEventListener("word", renderStatus);
  tts.addEventListener("progress", ({ detail: { loaded, total, stage } }) => {
    if (stage === "ready" || tts.state !== "loading") return;
    progressBar.value = total && loaded / total;
    const [loadedMb, totalMb] = [loaded, total].map((bytes) => (bytes / 1e6).toFixed(1));
    setText(statsElement, stage === "start" ? "Starting Python" : `${loadedMb} of ${totalMb} MB`);
  });
  settingsEvents.addEventListener("change", renderStatus);
  getElement("voices").addEventListener("previewchange", renderStatus);
  reader.addEventListener("change", renderStatus);
  getElement("text").addEventListener("input", () => {
    if (tts.state !== "idle") return;
    pixel.setAttribute("mood", "listening");
    clearTimeout(listeningTimer);
    listeningTimer = window.setTimeout(() => pixel.removeAttribute("mood"), LISTENING_MS);
  });
  onStateChange();
}
