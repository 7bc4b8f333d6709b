/** Adds subtitles to a stream in a separate task, so that a crash repeats no synthesis. */

/** @import { Chunk } from "../../pixeltalk.js" */
import { Notifier } from "./notifier.js";

/**
 * @param {AsyncIterable<Chunk>} chunks
 * @param {(pieces: AsyncIterable<string>) => AsyncGenerator<{ text: string }, void>} startTask
 * @param {(operation: () => Promise<string>) => Promise<string>} runWithRetry
 * @returns {AsyncGenerator<Chunk, void, undefined>}
 */
export async function* addSubtitles(chunks, startTask, runWithRetry) {
  /** Each chunk's marks as JSON, which a new worker replays. @type {string[]} */
  const log = [];
  const appended = new Notifier();
  async function* readLog() {
    for (let index = 0; ; index++) {
      while (index >= log.length) await appended.wait();
      yield log[index];
    }
  }
  let [task, itemCount] = [startTask(readLog()), 0];
  const readLatestText = async () => {
    try {
      let item;
      for (; itemCount < log.length; itemCount++) item = await task.next();
      return item?.value?.text ?? "";
    } catch (error) {
      [task, itemCount] = [startTask(readLog()), 0];
      throw error;
    }
  };
  /** @param {Pick<Chunk, "words" | "visemes" | "marks"> | null} chunk Null ends the file. */
  const writeMarks = (chunk) => {
    const marks = chunk && { words: chunk.words, visemes: chunk.visemes, marks: chunk.marks };
    log.push(JSON.stringify(marks));
    appended.notify();
    return runWithRetry(readLatestText);
  };
  const noMarks = { words: [], visemes: [], marks: [], skipped: [] };
  let header = writeMarks(noMarks); // starts the task while its document is still open
  header.catch(() => {});
  try {
    let last;
    for await (const chunk of chunks) {
      const endTime = chunk.time + chunk.samples.length / chunk.sampleRate;
      last = { ...chunk, time: endTime, samples: new Float32Array(), workMs: 0 };
      yield { ...chunk, subtitles: (await header) + (await writeMarks(chunk)) };
      header = Promise.resolve("");
    }
    if (last) yield { ...last, ...noMarks, subtitles: await writeMarks(null) };
  } finally {
    await task.return();
  }
}
