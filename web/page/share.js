/** Links that carry a text and a voice in their fragment. */

import { getElement } from "./dom.js";
import { ready, tts } from "./engine.js";
import { showModels } from "./models/button.js";
import { showError, showNotice } from "./notices.js";
import { reader } from "./playback.js";
import { showExternalText } from "./reader/drafts.js";
import { getActivePane, getActivePaneName, paneEvents } from "./reader/panes.js";
import { applySettings, STRING_SETTINGS, NUMBER_SETTINGS, getSettings } from "./settings.js";

/** Safari's limit is about 80,000 characters. */
const MAX_URL_LENGTH = 64_000;

const linkInput = getElement("link", HTMLInputElement);
const statusElement = getElement("share-status");

function applyFragment() {
  const params = new URLSearchParams(location.hash.slice(1));
  const text = params.get("text");
  if (text === null) return;
  reader.stop();
  showExternalText(text);
  applySettings({
    ...Object.fromEntries(STRING_SETTINGS.map((name) => [name, params.get(name) ?? undefined])),
    ...Object.fromEntries(
      NUMBER_SETTINGS.map((name) => [name, parseFloat(params.get(name) ?? "")]),
    ),
  });
  suggestModel(params.get("model"));
}

/** Shows a notice. A link never starts a download. @param {string | null} model */
async function suggestModel(model) {
  await ready;
  if (!model?.startsWith("hf:") || model === tts.model?.source) return;
  const action = { label: "See models", onClick: () => showModels({ suggestion: model }) };
  showNotice("link", `This link was made with the model ${model.slice(0, 100)}.`, { action });
}

/** After the user replaces the link's text, a reload must not restore it. */
function clearFragment() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

function showLink() {
  const params = new URLSearchParams({ text: getActivePane().getExcerpt() });
  for (const [name, value] of Object.entries(getSettings())) {
    if (value !== undefined) params.set(name, String(value));
  }
  // A model URL may be private, and a directory is local to this device.
  if (tts.model?.source.startsWith("hf:")) params.set("model", tts.model.source);
  linkInput.value = new URL(`#${params}`, location.href).href;
  if (linkInput.value.length > MAX_URL_LENGTH) {
    return showError("This text is too long for a link. Shorten it, or export it instead.");
  }
  statusElement.textContent =
    getActivePaneName() === "book" ? "It holds your selection, or else the present paragraph." : "";
  getElement("share", HTMLDialogElement).showModal();
}

async function copyLink() {
  linkInput.select();
  try {
    await navigator.clipboard.writeText(linkInput.value);
    statusElement.textContent = "Copied.";
  } catch {
    statusElement.textContent =
      "The browser denied clipboard access. The link is selected for you to copy.";
  }
}

export function setUpShare() {
  getElement("show-share").addEventListener("click", showLink);
  getElement("copy-link").addEventListener("click", copyLink);
  getElement("send-link").hidden = !navigator.share;
  getElement("send-link").addEventListener("click", () => {
    navigator
      .share({ url: linkInput.value })
      .catch((error) => (error.name === "AbortError" ? undefined : copyLink()));
  });
  applyFragment();
  addEventListener("hashchange", applyFragment);
  getElement("text").addEventListener("input", clearFragment);
  getElement("samples").addEventListener("click", clearFragment);
  paneEvents.addEventListener("change", () => getActivePaneName() === "book" && clearFragment());
}
