/** The option names that each call accepts. Python checks their values. */

import { PixeltalkError } from "./errors.js";

const SYNTHESIS = [
  ...["voice", "speed", "pitch", "intonation", "lang", "vocoder", "steps", "seed", "silence"],
  ...["lexicon", "format", "content", "start", "end", "batch", "signal", "onProgress"],
];
const MODEL = ["model", "hub", "download", "keep", "gpu"];
const CALLBACKS = ["onChunk", "onSentence", "onWord", "onMark", "onSkipped"];

const OPTION_NAMES = {
  load: [...SYNTHESIS, ...MODEL, "audioContext", "destination"],
  use: [...SYNTHESIS, ...MODEL],
  read: SYNTHESIS,
  stream: [...SYNTHESIS, "subtitles"],
  speak: [...SYNTHESIS, ...CALLBACKS, "subtitles", "interrupt"],
};

/**
 * Returns `options`, or throws if one that is not undefined is unknown to `call`.
 * @template {object} T @param {keyof typeof OPTION_NAMES} call @param {T} options
 */
export function checkOptionNames(call, options) {
  const names = OPTION_NAMES[call];
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || names.includes(name)) continue;
    const known = names.toSorted().join(", ");
    throw new PixeltalkError("option", `unknown option '${name}': the options are ${known}`);
  }
  return options;
}
