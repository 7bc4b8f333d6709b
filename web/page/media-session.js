/** Lock-screen, headset and keyboard media controls. */

import { wavHeader } from "../pixeltalk.js";
import { tts } from "./engine.js";
import { reader } from "./playback.js";
import { getSettings } from "./settings.js";

// Browsers show controls only for a media element, and Chrome only for one longer than 5 seconds.
// Speech still plays through Web Audio, whose clock drives the lip-sync.
const SILENCE_RATE = 8000;
const SILENCE_SAMPLES = 10 * SILENCE_RATE;
const ARTWORK = [{ src: "page/icons/512.png", sizes: "512x512", type: "image/png" }];

function updateMetadata() {
  const { playable } = reader;
  if (!playable) return;
  const title = playable.chapters[playable.chapterIndex]?.title || playable.title;
  const metadata = navigator.mediaSession.metadata;
  const artist = getSettings().voice ?? "";
  if (metadata?.title === title && metadata.album === playable.title && metadata.artist === artist)
    return;
  const fields = { title, album: playable.title, artist, artwork: ARTWORK };
  navigator.mediaSession.metadata = new MediaMetadata(fields);
}

export function setUpMediaSession() {
  if (!navigator.mediaSession) return;
  const wav = [wavHeader(SILENCE_SAMPLES, SILENCE_RATE), new Int16Array(SILENCE_SAMPLES)];
  const silence = Object.assign(new Audio(), { loop: true, preload: "none" });
  silence.src = URL.createObjectURL(new Blob(wav, { type: "audio/wav" }));
  document.body.append(silence);

  reader.addEventListener("change", () => {
    const { isPlaying } = reader;
    // A rejection only disables the media controls.
    if (isPlaying) silence.play().catch(() => {});
    else silence.pause();
    navigator.mediaSession.playbackState = isPlaying ? "playing" : "paused";
    updateMetadata();
  });
  // The system pauses media elements for a call, or when headphones are pulled out.
  silence.addEventListener("pause", () => silence.paused && reader.pause());
  tts.addEventListener("sentence", updateMetadata);

  /** @type {[MediaSessionAction, () => void][]} */
  const actions = [
    ["play", () => reader.resume()],
    ["pause", () => reader.pause()],
    ["stop", () => reader.stop()],
    ["seekbackward", () => reader.skipSentence(-1)],
    ["seekforward", () => reader.skipSentence(1)],
    ["previoustrack", () => reader.skipChapter(-1)],
    ["nexttrack", () => reader.skipChapter(1)],
  ];
  for (const [action, handler] of actions) navigator.mediaSession.setActionHandler(action, handler);
}
