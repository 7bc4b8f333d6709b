/** The export dialog: format selection, progress, cancellation and download. */

/** @import { PlayableText } from "../library/reader/playable-text.js" */
import { getElement, createElement, formatBytes } from "./dom.js";
import { loadEngine, ready, tts } from "./engine.js";
import { getSpeechOptions } from "./lexicon.js";
import { describeSkipped, formatError } from "./notices.js";
import { getActivePane } from "./reader/panes.js";
import { findSectionIndex, listSections } from "../library/reader/sections.js";
import { createSectionStem, createStem } from "../library/export/file-name.js";
import { exportFile } from "../library/export/export.js";
import { canWriteOpus } from "../library/export/opus.js";
import { deleteExpiredFiles } from "../library/export/spool.js";

const dialog = getElement("export", HTMLDialogElement);
const form = getElement("export-form", HTMLFormElement);
const chapterOnly = getElement("chapter-only", HTMLInputElement);
const chapterName = getElement("chapter-name");
const progressBar = getElement("exported", HTMLProgressElement);
const statusElement = getElement("export-status");
const errorElement = getElement("export-problem");

/** @type {AbortController | undefined} */
let activeExport;
let downloadUrl = "";

/** @typedef {{title: string, stem: string, start: number, end: number}} ExportRange */

/**
 * The chapter that was current when the dialog opened, even if playback has advanced.
 * @type {ExportRange | undefined}
 */
let chapterRange;

/** @param {PlayableText} playable @returns {ExportRange} */
function getExportRange({ text, title }) {
  if (chapterOnly.checked && chapterRange) return chapterRange;
  return { title, stem: createStem(title), start: 0, end: text.length };
}

/** @param {PlayableText} playable */
function showChapterOption(playable) {
  const sections = listSections(playable);
  const section = sections.at(findSectionIndex(sections, playable.offset));
  if (!section) return;
  const stem = createSectionStem(playable.title, section, sections);
  const { start, end } = section;
  chapterRange = { start, end, title: `${playable.title} ${section.title}`, stem };
  chapterName.textContent = section.title;
  getElement("chapter-choice").hidden = chapterName.hidden = false;
}

/** @param {AbortSignal} signal */
async function exportActivePane(signal) {
  const extension = String(new FormData(form).get("format"));
  const [playable] = await Promise.all([getActivePane().getPlayable(), loadEngine()]);
  return exportFile(tts, playable.source, {
    ...getSpeechOptions(),
    ...getExportRange(playable),
    format: playable.format,
    extension,
    onProgress: (fraction) => (progressBar.value = fraction),
    signal,
  });
}

/** @param {BeforeUnloadEvent} event */
const confirmUnload = (event) => event.preventDefault();

/** @param {AbortController | undefined} controller */
function setActiveExport(controller) {
  activeExport = controller;
  if (controller) addEventListener("beforeunload", confirmUnload);
  else removeEventListener("beforeunload", confirmUnload);
  progressBar.value = 0;
  progressBar.hidden = getElement("cancel-export").hidden = !controller;
  getElement("start-export").hidden = Boolean(controller);
  getElement(controller ? "cancel-export" : "start-export").focus();
}

async function runExport() {
  const controller = new AbortController();
  setActiveExport(controller);
  errorElement.textContent = "";
  statusElement.textContent = "Recording…";
  try {
    const { file, skipped } = await exportActivePane(controller.signal);
    URL.revokeObjectURL(downloadUrl);
    downloadUrl = URL.createObjectURL(file);
    const link = createElement("a", { href: downloadUrl, download: file.name }, file.name);
    const skippedNote = skipped.length ? describeSkipped(skipped) : "";
    statusElement.replaceChildren("Done: ", link, `, ${formatBytes(file.size)}. `, skippedNote);
    link.click();
  } catch (error) {
    const isStorageFull = error instanceof DOMException && error.name === "QuotaExceededError";
    statusElement.textContent = controller.signal.aborted ? "Cancelled." : "";
    if (isStorageFull)
      errorElement.textContent =
        "The device has no room for this file. Choose Ogg Opus, or one chapter.";
    else if (!controller.signal.aborted) errorElement.textContent = formatError(error);
  } finally {
    setActiveExport(undefined);
  }
}

async function onModelChange() {
  const timingNote = tts.abilities?.estimated
    ? "This model's word and mouth times are estimates."
    : "";
  getElement("export-terms").textContent = `${tts.model?.terms} ${timingNote}`.trim();
  getElement("ogg").parentElement?.toggleAttribute("hidden", !(await canWriteOpus(tts.sampleRate)));
}

/** Handles `close`, since browsers do not always let a page prevent `cancel`. */
function confirmClose() {
  if (!activeExport || activeExport.signal.aborted) return;
  if (confirm("The export is not finished. Discard it?")) return activeExport.abort();
  dialog.showModal();
  getElement("cancel-export").focus();
}

export function setUpExport() {
  getElement("show-export").addEventListener("click", async () => {
    getElement("chapter-choice").hidden = chapterName.hidden = true;
    chapterOnly.checked = false;
    statusElement.textContent = errorElement.textContent = "";
    dialog.showModal();
    const playable = await getActivePane()
      .getPlayable()
      .catch(() => undefined);
    if (playable) showChapterOption(playable);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!activeExport) runExport();
  });
  getElement("cancel-export").addEventListener("click", () => activeExport?.abort());
  dialog.addEventListener("close", confirmClose);
  tts.addEventListener("modelchange", onModelChange);
  ready.then(onModelChange).then(deleteExpiredFiles);
}
