// Runs in the page. Each round times every runner once, so that load affects them equally.

const OPUS_SAMPLE_RATE = 16_000; // of `vocode` and of the baseline

const getMedian = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function measureInterleaved(runners, roundCount) {
  const results = Object.fromEntries(Object.keys(runners).map((name) => [name, []]));
  for (let round = -1; round < roundCount; round++) {
    for (const [name, run] of Object.entries(runners)) {
      const result = await run();
      if (round >= 0) results[name].push(result); // round -1 is the warm-up
    }
  }
  const getMedians = (runs) =>
    Object.fromEntries(
      Object.keys(runs[0]).map((key) => [key, getMedian(runs.map((run) => run[key]))]),
    );
  return Object.fromEntries(Object.entries(results).map(([name, runs]) => [name, getMedians(runs)]));
}

const createVocoderRunner = (vocode, features) => async () => {
  const start = performance.now();
  const samples = await vocode(features);
  return { msPerSecond: (performance.now() - start) / (samples.length / OPUS_SAMPLE_RATE) };
};

/** `synthesize(sentence)` yields arrays of samples, or chunks that carry their own sample rate. */
const createSpeechRunner = (synthesize, sentences, sampleRate) => async () => {
  const [latencies, start] = [[], performance.now()];
  let audioSeconds = 0;
  for (const sentence of sentences) {
    const requestTime = performance.now();
    let latency;
    for await (const chunk of synthesize(sentence)) {
      latency ??= performance.now() - requestTime;
      audioSeconds += (chunk.samples ?? chunk).length / (chunk.sampleRate ?? sampleRate);
    }
    latencies.push(latency);
  }
  return { msPerSecond: (performance.now() - start) / audioSeconds, firstMs: getMedian(latencies) };
};

export async function runBenchmark({ roundCount, sentences, withBaseline, withPeers }) {
  const features = new Float32Array(await (await fetch("speech.f32")).arrayBuffer());
  const [vocoders, speakers, slowSpeakers] = [{}, {}, {}];
  if (withBaseline) {
    const peers = await import("../../baseline/peers.js");
    const ort = await import("../../ort/ort.wasm.bundle.min.mjs");
    ort.env.wasm.numThreads = 1;
    vocoders.Baseline = createVocoderRunner(await peers.seedVocoder(), features);
    const pipeline = await peers.seedPipeline(ort, "data/standin-model");
    speakers.Baseline = createSpeechRunner(pipeline, sentences, OPUS_SAMPLE_RATE);
    if (withPeers) {
      const subset = (await (await fetch("baseline/sentences.json")).json()).slice(0, 3);
      const kokoro = await peers.kokoro(ort, "kokoro.onnx", "af_heart.bin");
      slowSpeakers.Piper = createSpeechRunner(await peers.piper(ort, "piper.onnx"), subset, 22_050);
      slowSpeakers.Kokoro = createSpeechRunner(kokoro, subset, 24_000);
    }
  }
  const loadSpeaker = async (site) => (await import(`../../${site}/pixeltalk.js`)).load();
  const [relaxed, plain] = [await loadSpeaker("site"), await loadSpeaker("plain")];
  for (const [name, speaker, vocoder] of [
    ["pixeltalk, FARGAN", relaxed, "fargan"],
    ["pixeltalk, FARGAN, plain SIMD", plain, "fargan"],
    ["pixeltalk, FWGAN", relaxed, "fwgan"],
  ]) {
    vocoders[name] = createVocoderRunner((frames) => speaker.vocode(frames, { vocoder }), features);
  }
  for (const [name, speaker, vocoder] of [
    ["pixeltalk", relaxed],
    ["pixeltalk, plain SIMD", plain],
    ["pixeltalk, FARGAN", relaxed, "fargan"],
    ["pixeltalk, FWGAN", relaxed, "fwgan"],
  ]) {
    speakers[name] = createSpeechRunner(({ text }) => speaker.stream(text, { vocoder }), sentences);
  }
  return {
    Vocoder: await measureInterleaved(vocoders, roundCount),
    "Text to audio": {
      ...(await measureInterleaved(speakers, roundCount)),
      ...(await measureInterleaved(slowSpeakers, 1)),
    },
  };
}
