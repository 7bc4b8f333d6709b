/** Text to speech that runs wholly in the page. pixeltalk.d.ts documents the API. */

/** @import * as api from "./pixeltalk.js" */
import { runInNewWorker } from "./library/rpc/connection.js";
import { PixeltalkError, wrapError } from "./library/errors.js";
import { splitOptions } from "./library/model-request.js";
import { createSpeaker, sharedSpeaker } from "./library/speaker.js";

export { TalkingPixel } from "./elements/talking-pixel/talking-pixel.js";
export { toTalkingHead } from "./library/speech.js";
export { pcm16, wavHeader } from "./library/wav.js";
export { createSpeaker, PixeltalkError, sharedSpeaker };

/** @type {typeof api.load} */
export async function load(options) {
  const speaker = createSpeaker(options);
  try {
    await speaker.load();
  } catch (error) {
    speaker.dispose();
    throw options?.signal?.aborted ? options.signal.reason : error;
  }
  return speaker;
}

/** @type {typeof api.speak} */
export function speak(source, options) {
  return sharedSpeaker().speak(source, options);
}

/** @type {typeof api.keepOffline} */
export async function keepOffline({ onProgress } = {}) {
  return (await runInNewWorker("keep", {}, onProgress)).stored;
}

/** @type {typeof api.describeModel} */
export async function describeModel(model, { hub, signal } = {}) {
  const [content] = splitOptions({ model, hub });
  return runInNewWorker("describe", { content, signal });
}

const importKept = () =>
  import("./library/storage/model-cache.js").catch((error) => {
    throw wrapError(error, "network", "part of the library did not load, so reload the page");
  });

/** @type {typeof api.listModels} */
export async function listModels() {
  return (await importKept()).listModels();
}

/** @type {typeof api.deleteModel} */
export async function deleteModel(source) {
  const kept = await importKept();
  const [{ model }] = splitOptions({ model: source });
  const record = await kept.findModelRecord(String(model));
  if (record) await kept.deleteModel(record.plan.source);
  return Boolean(record);
}
