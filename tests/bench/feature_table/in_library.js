/** Runs features.py's jobs through pixeltalk.js. */

/** @param {string} text @param {number} size */
async function* splitText(text, size) {
  for (let start = 0; start < text.length; start += size) yield text.slice(start, start + size);
}

async function drainChunks(chunks) {
  while (!(await chunks.next()).done);
}

async function runJob(speaker, { action, kind, vocoder, chunkLength }, file) {
  if (action === "say") return speaker.render(await file.text());
  if (action === "stream")
    return drainChunks(speaker.stream(splitText(await file.text(), chunkLength), { format: "text" }));
  const document = await speaker.open(file);
  if (action === "open") await speaker.read(document);
  else if (action === "speak") await drainChunks(speaker.stream(document, { vocoder, batch: true }));
  else if (kind === "wav") (await speaker.render(document)).toBlob();
  else await speaker.render(document, { subtitles: kind });
  document.close();
}

let speaker;

/** Resolves to the job's seconds. */
export async function timeJob(job) {
  job.vocoder ||= undefined;
  let start = performance.now();
  const { load } = await import("./site/pixeltalk.js");
  if (job.action === "load") {
    for (let count = 0; count < job.load_count; count++) (await load()).dispose();
  } else {
    speaker ??= await load();
    await speaker.render(job.warmUp, { vocoder: job.vocoder });
    const file = new File([await (await fetch(job.source)).blob()], job.source);
    start = performance.now();
    await runJob(speaker, job, file);
  }
  return (performance.now() - start) / 1000;
}
