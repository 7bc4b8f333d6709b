// Runs in each browser's page, for browsers.py.

const PROSE = `It was late in October when the letter came, and nobody wished to open it. Mrs. Hale
put it on the shelf, between the clock and a jar of buttons, where it stayed for 12 days. "Is it bad
news?" asked the boy. She said that she did not know, and went out to feed the hens. `.repeat(4);

async function waitUntil(condition) {
  for (const deadline = performance.now() + 90_000; !condition(); ) {
    if (performance.now() > deadline) throw new Error(`timed out waiting for: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

async function measureTime(task) {
  const start = performance.now();
  return [await task(), performance.now() - start];
}

/** The measureMedian of five runs, after two that warm up. */
async function measureMedian(run) {
  const results = [];
  for (let round = 0; round < 7; round++) results.push(await run());
  return results.slice(2).sort((a, b) => a - b)[2];
}

/** The real-time factor. The default rate is that of `vocode`. */
const measureSpeed = (synthesize, sampleRate = 16_000) =>
  measureMedian(async () => {
    const [samples, ms] = await measureTime(synthesize);
    return (1000 * samples.length) / sampleRate / ms;
  });

export async function measureLibrary(line) {
  const { load } = await import("./pixeltalk.js");
  // Under automation, WebKit evicts a cache that has no open handle.
  globalThis.cache = await (await import("./library/assets.js")).openCache();
  const [first, coldMs] = await measureTime(load);
  await first.render(line); // by now its files are stored
  first.dispose();
  const [tts, warmMs] = await measureTime(load);
  const features = new Float32Array(await (await fetch("speech.f32")).arrayBuffer());
  const { samples } = await tts.render(line);
  const channel = new BroadcastChannel("probe");
  const metrics = {
    coldMs,
    warmMs,
    sampleRate: tts.sampleRate,
    samples: btoa(Array.from(new Uint8Array(samples.buffer), (x) => String.fromCharCode(x)).join("")),
    firstAudioMs: await measureMedian(async () => {
      const chunks = tts.stream(line);
      const [, ms] = await measureTime(() => chunks.next());
      while (!(await chunks.next()).done);
      return ms;
    }),
    speech: await measureSpeed(
      async () => (await tts.render(PROSE, { batch: false })).samples,
      tts.sampleRate,
    ),
    fargan: await measureSpeed(() => tts.vocode(features, { vocoder: "fargan" })),
    fwgan: await measureSpeed(() => tts.vocode(features, { vocoder: "fwgan" })),
    product: await new Promise((resolve) => {
      channel.onmessage = ({ data }) => resolve(data);
      channel.postMessage(null);
    }),
  };
  tts.dispose();
  return metrics;
}

const getElement = (id) => document.getElementById(id);
const getHighlightedWord = () => String([...(CSS.highlights.get("word") ?? [])][0]);
const observed = { words: 0, highlighted: 0, shapes: new Set() };

export async function preparePage(line) {
  const { tts } = await import("./page/engine.js");
  await waitUntil(() => /Ready|Online/.test(getElement("offline").textContent));
  getElement("text").value = line;
  getElement("text").dispatchEvent(new Event("input"));
  tts.addEventListener("word", ({ detail: { start, end } }) => {
    observed.words++;
    queueMicrotask(() => (observed.highlighted += getHighlightedWord() === line.slice(start, end)));
  });
  const pixel = getElement("pixel");
  const recordViseme = () => observed.shapes.add(pixel.getAttribute("viseme"));
  new MutationObserver(recordViseme).observe(pixel, { attributeFilter: ["viseme"] });
}

export async function observePlayback() {
  const { tts } = await import("./page/engine.js");
  await waitUntil(() => observed.words && tts.state === "idle");
  const { underruns } = tts.stats;
  return { ...observed, shapes: observed.shapes.size, underruns, badge: getElement("offline").textContent };
}

export const waitForHighlight = (word) => waitUntil(() => getHighlightedWord() === word);
