/** Computes the avatar's pose from its state and the time. */

import { MOUTHS } from "./sprites.js";

/**
 * @typedef {(typeof MOODS)[number]} Mood
 * @typedef {keyof typeof MOUTHS} Viseme
 * @typedef {keyof typeof import("./sprites.js").ARMS} Arm
 *
 * @typedef {object} Pose
 * @property {Mood} mood
 * @property {Viseme} viseme
 * @property {keyof typeof import("./sprites.js").EYES} eyes
 * @property {[Arm, Arm]} arms
 * @property {number} gaze pixels to the right
 * @property {number} offsetY pixels down
 * @property {number} frame of the mood's sign, 0 or 1
 * @property {number} coloredFraction the fraction of the height drawn in colour, from the bottom
 */

export const MOODS = /** @type {const} */ (["idle", "loading", "listening", "error"]);

/** The animation interval for everything except the mouth. */
export const FRAME_MS = 140;

/** @param {string} name @returns {Viseme} */
export const parseViseme = (name) =>
  Object.hasOwn(MOUTHS, name) ? /** @type {Viseme} */ (name) : "sil";

/**
 * @param {{mood: Mood, speaking: boolean, viseme: Viseme, progress: number}} state
 * @param {number | null} time in milliseconds; null animates only the mouth
 * @returns {Pose}
 */
export function computePose({ mood, speaking, viseme, progress }, time) {
  const frameIndex = time === null ? 0 : Math.floor(time / FRAME_MS);
  // Coprime periods keep the animation from repeating visibly.
  const isBlinking = frameIndex % 29 === 28 || frameIndex % 73 === 72;
  const breathOffset = Math.floor(frameIndex / 6) % 2;
  /** @type {Pose} */
  const idlePose = {
    mood,
    viseme: "sil",
    eyes: isBlinking ? "shut" : "open",
    arms: ["down", "down"],
    gaze: 0,
    offsetY: breathOffset,
    frame: Math.floor(frameIndex / 4) % 2,
    coloredFraction: 1,
  };
  if (speaking) {
    const isMouthWide = time !== null && (viseme === "aa" || viseme === "O");
    /** @type {Pose["arms"]} */
    const arms = [frameIndex % 23 > 14 ? "out" : "down", frameIndex % 17 > 10 ? "out" : "down"];
    return { ...idlePose, mood: "idle", viseme, arms, offsetY: isMouthWide ? -1 : 0 };
  }
  if (mood === "loading") return { ...idlePose, eyes: "shut", coloredFraction: progress };
  if (mood === "error") return { ...idlePose, eyes: "crossed", offsetY: 1 };
  if (mood === "listening") {
    const eyes = isBlinking ? "shut" : "wide";
    return { ...idlePose, eyes, arms: ["down", "up"], gaze: 1, offsetY: 0 };
  }
  if (frameIndex % 131 > 120)
    return { ...idlePose, eyes: "happy", arms: [frameIndex & 2 ? "up" : "out", "down"] };
  const gazePhase = frameIndex % 97;
  return { ...idlePose, gaze: gazePhase > 88 ? 1 : gazePhase > 80 ? -1 : 0 };
}
