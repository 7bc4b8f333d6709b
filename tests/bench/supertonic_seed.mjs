// Runs Supertone's helper.js on the cases of job.json, and writes what it computed to result.json.
// supertonic_seed.py puts this file beside those, in a directory that has onnxruntime-web.
import { readFileSync, writeFileSync } from "node:fs";
import * as ort from "onnxruntime-web";
import * as reference from "./helper.mjs";

const { cases, stride } = JSON.parse(readFileSync("job.json", "utf8"));
ort.env.wasm.numThreads = 1;
globalThis.fetch = async (path) => new Response(readFileSync(path));

const subsample = (values) =>
  Array.from(values)
    .filter((_, index) => index % stride === 0)
    .map((value) => Number(value.toFixed(6)));

const graphs = [];
for (const name of ["duration_predictor", "text_encoder", "vector_estimator", "vocoder"]) {
  graphs.push(await reference.loadOnnx(readFileSync(`model/onnx/${name}.onnx`)));
}
const tts = new reference.TextToSpeech(
  await reference.loadCfgs("model/onnx"),
  await reference.loadTextProcessor("model/onnx"),
  ...graphs,
);

let run, runs, rowCount, sampleCount;

function interceptMethod(object, method, onResult) {
  const original = object[method].bind(object);
  object[method] = async (...args) => {
    const result = await original(...args);
    onResult(result, args[0]);
    return result;
  };
}

interceptMethod(tts.textEncOrt, "run", (_, feeds) => {
  run = { text_ids: Array.from(feeds.text_ids.data, Number), latents: [] };
});
interceptMethod(tts.vectorEstOrt, "run", (result, feeds) => {
  run.text_mask = Array.from(feeds.text_mask.data);
  run.latent_mask = Array.from(feeds.latent_mask.data);
  run.latents.push(subsample(result.denoised_latent.data));
});
interceptMethod(tts, "_infer", ({ wav, duration }) => {
  const size = wav.length / duration.length;
  const samples = duration.map((_, row) => subsample(wav.slice(row * size, (row + 1) * size)));
  runs.push({ ...run, duration, samples });
  sampleCount += wav.length;
});

// The shapes and the mask stay the reference's own. Only the random numbers are replaced.
const sample = tts.sampleNoisyLatent.bind(tts);
tts.sampleNoisyLatent = (...args) => {
  const { xt, latentMask } = sample(...args);
  const replacement = xt.map((row, index) => {
    const noise = new Float32Array(new Uint8Array(readFileSync(`noise-${rowCount++}`)).buffer);
    return row.map((channel, at) =>
      channel.map((_, frame) => noise[frame * row.length + at] * latentMask[index][0][frame]),
    );
  });
  return { xt: replacement, latentMask };
};

const results = [];
for (const { texts, lang, voices, steps, speed } of cases) {
  [runs, rowCount, sampleCount] = [[], 0, 0];
  const style = await reference.loadVoiceStyle(voices.map((name) => `model/voice_styles/${name}.json`));
  const langs = texts.map(() => lang);
  const { wav } = await (texts.length > 1
    ? tts.batch(texts, langs, style, steps, speed ?? undefined)
    : tts.call(texts[0], lang, style, steps, speed ?? undefined));
  results.push({ runs, silence: (wav.length - sampleCount) / Math.max(runs.length - 1, 1) });
}
writeFileSync("result.json", JSON.stringify(results));
