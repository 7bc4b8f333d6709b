/** The page's speaker. This module is a separate entry point, so that loading starts early. */

/** @import { UseOptions } from "../pixeltalk.js" */
import { createSpeaker, PixeltalkError } from "../pixeltalk.js";
import { formatError, showNotice } from "./notices.js";
import { getItem, setItem } from "./store.js";

/** The user's options that apply to every model. @returns {UseOptions} */
export const getModelOptions = () => ({ hub: getItem("hub"), gpu: getItem("gpu") });

/** The minimum time between automatic restarts after a crash. */
const RESTART_INTERVAL_MS = 60_000;

const savedModel = getItem("model");

// Only the Download button starts a model download.
const initialOptions = { ...getModelOptions(), model: savedModel?.source, download: false };
export const tts = createSpeaker(initialOptions);

/** Resolves on the first successful load, including retries. @type {Promise<void>} */
export const ready = new Promise((resolve) => {
  tts.addEventListener("modelchange", () => resolve());
});

/** @type {Promise<void> | undefined} */
let startPromise;

async function startEngine() {
  try {
    await tts.load();
  } catch (error) {
    // The model may also have been deleted in another tab since it was loaded here.
    const model = tts.model ?? savedModel;
    const code = error instanceof PixeltalkError && error.code;
    if (!model || tts.model?.state === "bundled" || (tts.model && code !== "model")) throw error;
    await tts.use(getModelOptions());
    if (code !== "network" && getItem("model")?.source === model.source)
      setItem("model", undefined);
    const message = `${model.name} could not be loaded, so the built-in voice is back.`;
    showNotice("model", `${message} ${formatError(error)}.`);
  }
}

/** Loads the saved model, or the bundled one as a fallback. */
export async function loadEngine() {
  if (tts.model && tts.state !== "error") return;
  await (startPromise ??= startEngine().finally(() => (startPromise = undefined)));
}

/** Errors are reported through `tts.state`. */
export const loadInBackground = () => loadEngine().catch(() => {});

let lastRestartTime = -Infinity;

tts.addEventListener("statechange", ({ detail }) => {
  if (detail !== "error" || !tts.model || performance.now() - lastRestartTime < RESTART_INTERVAL_MS)
    return;
  lastRestartTime = performance.now();
  loadInBackground();
});

loadInBackground();
