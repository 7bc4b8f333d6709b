/** One look per voice: its colours, hat and brows. */

/**
 * @typedef {object} Look
 * @property {number} hue of the body, in OKLCH degrees
 * @property {number} [lightness] added to the body's OKLCH lightness; yellow looks brown without it
 * @property {number} trim hue of the hat and shoes
 * @property {keyof typeof import("./sprites.js").HATS} hat
 * @property {keyof typeof import("./sprites.js").BROWS} brows
 */

/** @type {Map<string, Look>} */
const PRESET_LOOKS = new Map([
  ["pia", { hue: 10, trim: 180, hat: "bow", brows: "arched" }],
  ["max", { hue: 225, trim: 55, hat: "cap", brows: "thick" }],
  ["ava", { hue: 95, lightness: 0.09, trim: 350, hat: "flower", brows: "lashes" }],
  ["zoe", { hue: 308, trim: 115, hat: "buns", brows: "lashes" }],
  ["leo", { hue: 55, trim: 255, hat: "headphones", brows: "thick" }],
  ["eli", { hue: 182, trim: 85, hat: "propeller", brows: "glasses" }],
  ["ivy", { hue: 138, trim: 20, hat: "beret", brows: "arched" }],
  ["tom", { hue: 272, trim: 75, hat: "bowler", brows: "thin" }],
]);
const HUES = [45, 80, 125, 155, 190, 260, 295, 330];
const EXTRA_HATS = /** @type {const} */ (["sprout", "antenna", "ears", "crown", "beanie", "horns"]);
const EXTRA_BROWS = /** @type {const} */ (["none", "arched", "thick", "thin"]);

/** Deterministic for each name. @param {string} voice @returns {Look} */
export function getLook(voice) {
  const name = voice.toLowerCase() || "pia";
  const preset = PRESET_LOOKS.get(name);
  if (preset) return preset;
  let hash = 0x811c9dc5; // FNV-1a
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  let remainingHash = hash >>> 0;
  /** @template T @param {readonly T[]} choices */
  const selectByHash = (choices) => {
    const choice = choices[remainingHash % choices.length];
    remainingHash = Math.floor(remainingHash / choices.length);
    return choice;
  };
  const hue = selectByHash(HUES);
  const [hat, brows] = [selectByHash(EXTRA_HATS), selectByHash(EXTRA_BROWS)];
  return { hue, hat, brows, trim: hue + selectByHash([110, 180, 250]) };
}

/**
 * The colour of each letter of the sprites.
 * @param {Look} look
 * @param {number} saturation from 0, grey, to 1
 * @returns {Record<string, string>}
 */
export function createPalette({ hue, trim, lightness = 0 }, saturation) {
  /** @param {number} l @param {number} c @param {number} h */
  const formatColor = (l, c, h) => `oklch(${l} ${c * saturation} ${h})`;
  // Shadow hues shift towards purple along the shorter arc.
  const hueShiftSign = hue > 110 && hue < 290 ? 1 : -1;
  return {
    h: formatColor(0.89 + lightness, 0.08, hue - 12 * hueShiftSign), // body: highlight
    b: formatColor(0.79 + lightness, 0.135, hue), // base
    s: formatColor(0.69 + lightness, 0.15, hue + 12 * hueShiftSign), // shade
    d: formatColor(0.57, 0.15, hue + 20 * hueShiftSign), // deep shade
    c: formatColor(0.7, 0.19, 12), // cheeks
    y: formatColor(0.91, 0.1, trim), // trim: highlight, base, shade
    a: formatColor(0.78, 0.15, trim),
    e: formatColor(0.62, 0.13, trim),
    o: "#35204a", // outline
    k: "#2a1639", // eyes and lips
    m: "#6b1d45", // inside the mouth
    t: "#ff7088", // tongue
    w: "#fffdf6",
    g: "#8b78e6", // signs, legible on light and dark
    r: "#f0384f",
    _: "#1b0f2e30",
  };
}
