// Runs in the page: one start of pixeltalk, or of the stock runtimes that it is built on.

const SENTENCES = [
  "The train to Leeds leaves at 9:45, and a ticket costs $12.",
  "The bus to York leaves at 7:15, and a ticket costs $30.",
];

export async function startPixeltalk() {
  const start = performance.now();
  const tts = await (await import("./site/pixeltalk.js")).load();
  const times = [performance.now() - start];
  for (const sentence of SENTENCES) {
    const requestTime = performance.now();
    let first;
    for await (const { samples } of tts.stream(sentence)) {
      if (samples.length) first ??= performance.now() - requestTime;
    }
    times.push(first);
  }
  return times;
}

export async function startStock() {
  const start = performance.now();
  const worker = new Worker("stock.js", { type: "module" });
  globalThis.worker = worker; // kept alive for measure_slowdown
  await new Promise((resolve, reject) =>
    Object.assign(worker, { onmessage: resolve, onerror: reject }),
  );
  return [performance.now() - start];
}
