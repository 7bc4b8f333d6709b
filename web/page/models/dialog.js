/** The dialog that lists, looks up, downloads and deletes models. It loads when first opened. */

/** @import { ModelInfo, ModelSource, UseOptions } from "../../pixeltalk.js" */
import { deleteModel, describeModel, listModels, PixeltalkError } from "../../pixeltalk.js";
import { getElement, createButton, createIconButton, createElement, formatBytes } from "../dom.js";
import { getModelOptions, tts } from "../engine.js";
import { dismissNotice, formatError, showNotice } from "../notices.js";
import { getItem, setItem } from "../store.js";
import { collectFiles } from "./dropped.js";

/** @typedef {{ model: ModelSource, info: ModelInfo, keep?: boolean }} Candidate */

/** @type {Record<string, string>} */
const STATE_LABELS = { bundled: "built in", kept: "on this device", partial: "partly downloaded" };

const dialog = getElement("models", HTMLDialogElement);
const sourceInput = getElement("model-address", HTMLInputElement);
const directoryInput = getElement("model-folder", HTMLInputElement);
const hubInput = getElement("hub", HTMLInputElement);
const gpuCheckbox = getElement("gpu", HTMLInputElement);
const progressBar = getElement("model-progress", HTMLProgressElement);
const statusElement = getElement("model-status");
const errorElement = getElement("model-problem");
const acceptButton = getElement("accept-model");
const cancelButton = getElement("cancel-model");

/** @type {Candidate | undefined} */ let candidate;
/** @type {AbortController | undefined} */ let activeTask;

/** @param {ModelInfo} info */
const formatSize = ({ size }) => (size ? formatBytes(size) : "size unknown");

/** @param {ModelInfo} info */
function createRow(info) {
  const { source, name, licence, state } = info;
  const inUse = source === tts.model?.source;
  const stateLabel = inUse ? "in use" : STATE_LABELS[state];
  const details = [formatSize(info), licence, stateLabel].filter(Boolean).join(" · ");
  const isLocal = state === "bundled" || state === "kept";
  const onclick = () => (isLocal ? inUse || loadLocalModel(info) : lookUpModel(source));
  const button = createButton("quiet", onclick, createElement("b", {}, name), " ");
  button.append(createElement("span", { className: "small" }, details));
  Object.assign(button, { title: source, ariaCurrent: String(inUse) });
  const isStored = state === "kept" || state === "partial";
  const deleteButton = isStored ? createIconButton(`Delete ${name}`, () => removeModel(info)) : "";
  return createElement("li", {}, button, deleteButton);
}

async function renderList() {
  const models = await listModels();
  // `listModels` omits a model that was loaded with `keep: false`.
  if (tts.model && !models.some(({ source }) => source === tts.model?.source))
    models.push(tts.model);
  const hadFocus = getElement("model-list").contains(document.activeElement);
  getElement("model-list").replaceChildren(...models.map(createRow));
  if (hadFocus) focusList();
}

function focusList() {
  const button = dialog.querySelector('[aria-current="true"]') ?? sourceInput;
  if (button instanceof HTMLElement) button.focus();
}

/** @param {Candidate | undefined} next */
function showCandidate(next) {
  candidate = next;
  getElement("offer").hidden = !next;
  if (!next) return;
  const { model, info, keep } = next;
  const isDirectory = typeof model !== "string";
  const host = info.source.startsWith("hf:") ? getItem("hub") : URL.parse(info.source)?.host;
  const origin = isDirectory ? "your folder" : host || "Hugging Face";
  const link = { href: info.licenceUrl, target: "_blank", rel: "noreferrer" };
  const hasLink = /^https?:/.test(link.href);
  const licence = hasLink ? createElement("a", link, info.licence) : info.licence;
  getElement("offer-name").textContent = info.name;
  const summary = `${formatSize(info)} from ${origin}. Licence: `;
  getElement("offer-facts").replaceChildren(summary, licence, ".");
  getElement("offer-terms").textContent = info.terms;
  const needsDownload = !isDirectory && info.state !== "kept";
  acceptButton.textContent =
    keep === false ? "Use without keeping" : needsDownload ? "Download" : "Use";
}

function updateButtons() {
  acceptButton.hidden = !candidate || Boolean(activeTask);
  cancelButton.hidden = !candidate && !activeTask;
  progressBar.hidden = !activeTask;
}

/**
 * Runs `operation`, which resolves to a status message. Aborts any previous task.
 * @param {string} progressText @param {(signal: AbortSignal) => Promise<string>} operation
 */
async function runTask(progressText, operation) {
  activeTask?.abort();
  const task = (activeTask = new AbortController());
  errorElement.textContent = "";
  statusElement.textContent = progressText;
  progressBar.removeAttribute("value");
  updateButtons();
  cancelButton.focus();
  const outcome = await operation(task.signal).catch((error) => error);
  if (task !== activeTask) return;
  activeTask = undefined;
  const failed = typeof outcome !== "string" && !task.signal.aborted;
  statusElement.textContent = typeof outcome === "string" ? outcome : failed ? "" : "Cancelled.";
  errorElement.textContent = failed ? formatError(outcome) : "";
  getElement("model-bytes").textContent = "";
  updateButtons();
  await renderList();
  if (candidate) acceptButton.focus();
  else if (failed) sourceInput.focus();
  else focusList();
  const message = errorElement.textContent || statusElement.textContent;
  if (message && !dialog.open) showNotice("model", message, { isError: failed });
  else dismissNotice("model");
}

/** @param {ModelSource | Promise<ModelSource>} source */
function lookUpModel(source) {
  showCandidate(undefined);
  return runTask("Looking it up…", async (signal) => {
    const model = await source;
    showCandidate({ model, info: await describeModel(model, { hub: getItem("hub"), signal }) });
    return "";
  });
}

/** @param {UseOptions} options */
async function switchModel(options) {
  await tts.use({
    ...getModelOptions(),
    ...options,
    onProgress({ loaded, total, stage }) {
      if (stage !== "model") return;
      progressBar.value = total && loaded / total;
      const bytes = `${formatBytes(loaded)} of ${formatBytes(total)}`;
      getElement("model-bytes").textContent = loaded < total ? bytes : "Starting the model…";
    },
  });
  const { source, name, state } = /** @type {ModelInfo} */ (tts.model);
  setItem("model", state === "kept" ? { source, name } : undefined);
  return `${name} is in use${state === "absent" ? " until you close the page" : ""}.`;
}

/** @param {ModelInfo} info One that is on the device. */
function loadLocalModel({ source, name }) {
  showCandidate(undefined);
  return runTask(`Loading ${name}…`, (signal) =>
    switchModel({ model: source, download: false, signal }),
  );
}

/** @param {Candidate} accepted */
function downloadModel(accepted) {
  const { model, info, keep } = accepted;
  return runTask(`Getting ${info.name}…`, async (signal) => {
    try {
      const outcome = await switchModel({ model, keep, signal });
      showCandidate(undefined);
      return outcome;
    } catch (error) {
      const isStorageFull = error instanceof PixeltalkError && error.code === "storage";
      if (isStorageFull) showCandidate({ ...accepted, keep: false });
      throw error;
    }
  });
}

/** @param {ModelInfo} info */
function removeModel({ source, name }) {
  if (!confirm(`Delete ${name} from this device?`)) return;
  showCandidate(undefined);
  runTask(`Deleting ${name}…`, async (signal) => {
    if (source === tts.model?.source) await switchModel({ signal });
    await deleteModel(source);
    return `${name} is deleted.`;
  });
}

getElement("model-form").addEventListener("submit", (event) => {
  event.preventDefault();
  // The hub's pages show a repository's name as OWNER/REPO.
  lookUpModel(sourceInput.value.trim().replace(/^(?=\w[\w.-]*\/[\w.-]+(@\S+)?$)/, "hf:"));
});
sourceInput.addEventListener("input", () => (errorElement.textContent = ""));
getElement("pick-model").addEventListener("click", () => directoryInput.click());
directoryInput.addEventListener("change", () => {
  if (directoryInput.files?.length) lookUpModel([...directoryInput.files]);
  directoryInput.value = "";
});
acceptButton.addEventListener("click", () => candidate && downloadModel(candidate));
cancelButton.addEventListener("click", () => {
  if (activeTask) return activeTask.abort();
  showCandidate(undefined);
  updateButtons();
  focusList();
});
dialog.addEventListener("close", () => {
  const action = { label: "Cancel", onClick: () => activeTask?.abort() };
  if (activeTask) showNotice("model", statusElement.textContent, { action });
});
hubInput.value = getItem("hub") ?? "";
hubInput.addEventListener("change", () => {
  if (hubInput.reportValidity()) setItem("hub", hubInput.value.trim() || undefined);
  showCandidate(candidate);
});
gpuCheckbox.checked = getItem("gpu") !== false;
gpuCheckbox.parentElement?.toggleAttribute("hidden", !("gpu" in navigator));
gpuCheckbox.addEventListener("change", () => {
  setItem("gpu", gpuCheckbox.checked);
  if (tts.model?.kind === "supertonic" && tts.model.state !== "absent") loadLocalModel(tts.model);
});

/**
 * @param {{ directory?: FileSystemDirectoryEntry, suggestion?: string }} options `suggestion` only
 * fills the input, so that opening a share link makes no request.
 */
export async function openModels({ directory, suggestion }) {
  if (!activeTask) statusElement.textContent = errorElement.textContent = "";
  await renderList();
  if (!dialog.open) dialog.showModal();
  dismissNotice("model");
  if (directory) return lookUpModel(collectFiles(directory));
  if (!suggestion) return focusList();
  sourceInput.value = suggestion;
  sourceInput.focus();
}
