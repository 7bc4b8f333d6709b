/** The list of voices: a radio button with a portrait, and a preview button, for each. */

import { getLook } from "../elements/talking-pixel/looks.js";
import { drawPose, CANVAS_SIZE } from "../elements/talking-pixel/paint.js";
import { computePose } from "../elements/talking-pixel/pose.js";
import { getElement, createIconButton, createElement } from "./dom.js";
import { loadEngine, tts } from "./engine.js";
import { showError } from "./notices.js";
import { reader } from "./playback.js";
import { saveSettings, getSettings, settingsEvents } from "./settings.js";

const container = getElement("voices");

/** @type {{voice: string} | undefined} */
let preview;

/** The voice whose preview is playing, if any. */
export const getPreviewVoice = () => preview?.voice;

/** Plays a greeting without selecting `voice`; a second call stops it. @param {string} voice */
async function togglePreview(voice) {
  if (preview?.voice === voice) return tts.stop();
  // The preview replaces any queued audio, so playback must resume from its position.
  reader.pause();
  reader.refreshAudio();
  const request = (preview = { voice });
  showSelection();
  try {
    tts.unlock();
    await loadEngine();
    if (preview !== request || reader.isPlaying) return;
    const greeting = `Hi, I'm ${voice}. This is how I sound.`;
    const lang = getSettings().lang && "en";
    await tts.speak(greeting, { ...getSettings(), voice, lang, format: "text", interrupt: true });
  } catch (error) {
    showError(error);
  } finally {
    if (preview === request) preview = undefined;
    showSelection();
  }
}

/** @param {string} voice */
function createOption(voice) {
  const portrait = createElement("canvas", { width: CANVAS_SIZE, height: CANVAS_SIZE });
  const pose = computePose({ mood: "idle", speaking: false, viseme: "sil", progress: 1 }, null);
  drawPose(portrait, getLook(voice), pose);
  const radio = createElement("input", { type: "radio", name: "voice", value: voice });
  radio.addEventListener("change", () => saveSettings({ voice }));
  const button = createIconButton(`Preview ${voice}`, () => togglePreview(voice), "play", "quiet");
  button.value = voice;
  const name = createElement("span", {}, voice);
  const label = createElement("label", { className: "chip" }, radio, portrait, name);
  return createElement("div", { className: "voice-option" }, label, button);
}

function showSelection() {
  const { voice } = getSettings();
  for (const radio of container.querySelectorAll("input")) radio.checked = radio.value === voice;
  for (const button of container.querySelectorAll("button")) {
    const isPlaying = button.value === preview?.voice;
    button.setAttribute("aria-pressed", String(isPlaying));
    button.querySelector("use")?.setAttribute("href", isPlaying ? "#i-square" : "#i-play");
  }
  container.dispatchEvent(new Event("previewchange"));
}

/** @param {readonly string[]} voices */
export function showVoices(voices) {
  const nameLength = Math.max(0, ...voices.map((voice) => voice.length));
  container.style.setProperty("--name-length", String(nameLength));
  container.replaceChildren(...voices.map(createOption));
  showSelection();
}

export function setUpVoicePicker() {
  settingsEvents.addEventListener("change", showSelection);
  tts.addEventListener("modelchange", () => showVoices(tts.voices));
  showVoices(tts.voices);
}
