/** The voice, its sliders, the character presets, and the settings that only some models have. */

/** @import { Settings } from "./stored-values.js" */
import { getElement, createButton } from "./dom.js";
import { tts } from "./engine.js";
import { showError } from "./notices.js";
import { getItem, setItem } from "./store.js";

const PRESETS = {
  Natural: { speed: 1, pitch: 0, intonation: 1 },
  Storyteller: { speed: 0.9, pitch: -1, intonation: 1.4 },
  Brisk: { speed: 1.6, pitch: 0, intonation: 1 },
  Robot: { speed: 0.95, pitch: -5, intonation: 0 },
  Chipmunk: { speed: 1.25, pitch: 9, intonation: 1.3 },
  Giant: { speed: 0.8, pitch: -10, intonation: 0.7 },
};

const FEATURE_COUNT = 20; // per frame
const SLIDER_SETTINGS = /** @type {const} */ (["speed", "pitch", "intonation"]);
const INTEGER_SETTINGS = /** @type {const} */ (["steps", "seed"]);
export const NUMBER_SETTINGS = [...SLIDER_SETTINGS, ...INTEGER_SETTINGS];
export const STRING_SETTINGS = /** @type {const} */ (["voice", "vocoder", "lang"]);

/** Fires "change" when a setting or the lexicon changes. */
export const settingsEvents = new EventTarget();

/** From the user or a link, including values that this model does not support. @type {Settings} */
let requested = { ...PRESETS.Natural };

/** @param {(typeof NUMBER_SETTINGS)[number]} name */
const getInput = (name) => getElement(name, HTMLInputElement);

/** The requested settings, restricted to the loaded model's abilities. @returns {Settings} */
export function getSettings() {
  const { abilities, voices } = tts;
  if (!abilities) return requested;
  const { languages, vocoders } = abilities;
  /** @param {string | undefined} name @param {readonly string[]} names */
  const resolveChoice = (name, names) => names.find((known) => known === name) ?? names.at(0);
  const numbers = NUMBER_SETTINGS.map((name) => {
    const [value, range] = [requested[name], abilities[name]];
    const isSet = range && value !== undefined;
    return [name, isSet ? Math.max(range[0], Math.min(value, range[1])) : undefined];
  });
  return {
    voice: resolveChoice(requested.voice, voices),
    ...Object.fromEntries(numbers),
    // The default is omitted, to keep share links short.
    vocoder: vocoders.slice(1).find((name) => name === requested.vocoder),
    lang: languages.length > 1 ? resolveChoice(requested.lang, languages) : undefined,
  };
}

/** Does not save. NaN resets an integer setting to its default. @param {Settings} update */
export function applySettings(update) {
  requested = { ...requested };
  for (const name of STRING_SETTINGS) requested[name] = update[name] ?? requested[name];
  for (const name of SLIDER_SETTINGS)
    if (Number.isFinite(update[name])) requested[name] = update[name];
  for (const name of INTEGER_SETTINGS) {
    const value = update[name] ?? requested[name];
    requested[name] = Number.isFinite(value) ? Math.round(Number(value)) : undefined;
  }
  renderSettings();
  settingsEvents.dispatchEvent(new Event("change"));
}

/**
 * Saves only the fields of `update`. The others keep what any tab last saved, a link's values are not
 * saved, and a field that was never chosen stays absent, so it follows the model's default.
 * @param {Settings} update
 */
export function saveSettings(update) {
  applySettings(update);
  const changes = Object.entries(requested).filter(([name]) => name in update);
  setItem("settings", { ...getItem("settings"), ...Object.fromEntries(changes) });
}

/** @param {(typeof SLIDER_SETTINGS)[number]} name */
function renderSliderValue(name) {
  const value = getInput(name).valueAsNumber;
  const text = name === "pitch" ? `${value > 0 ? "+" : ""}${value}` : `${value}×`;
  getInput(name).setAttribute("aria-valuetext", name === "pitch" ? `${text} semitones` : text);
  getInput(name).nextElementSibling?.replaceChildren(text);
}

function renderSettings() {
  const settings = getSettings();
  for (const name of NUMBER_SETTINGS) getInput(name).value = String(settings[name] ?? "");
  SLIDER_SETTINGS.forEach(renderSliderValue);
  Object.values(PRESETS).forEach((preset, index) => {
    const isSelected = SLIDER_SETTINGS.every((name) => settings[name] === preset[name]);
    getElement("presets").children[index].setAttribute("aria-pressed", String(isSelected));
  });
  getElement("vocoder", HTMLSelectElement).value =
    settings.vocoder ?? tts.abilities?.vocoders[0] ?? "";
  getElement("lang", HTMLSelectElement).value = settings.lang ?? "";
}

/** @param {string} code */
const getLanguageName = (code) =>
  code === "na" ? "Not stated" : new Intl.DisplayNames("en", { type: "language" }).of(code);

/**
 * @param {string} id @param {readonly string[]} values
 * @param {(value: string) => string | undefined} getLabel
 */
function renderOptions(id, values, getLabel) {
  const choices = values.length > 1 ? values : [];
  const options = choices.map((value) => new Option(getLabel(value), value));
  getElement(id).replaceChildren(...options.sort((a, b) => a.text.localeCompare(b.text)));
  getElement(id).parentElement?.toggleAttribute("hidden", !choices.length);
}

function onModelChange() {
  const { abilities, model } = tts;
  if (!abilities || !model) return;
  for (const name of NUMBER_SETTINGS) {
    const range = abilities[name];
    if (range) [getInput(name).min, getInput(name).max] = range.map(String);
    getInput(name).parentElement?.toggleAttribute("hidden", !range);
  }
  getInput("steps").placeholder = String(abilities.defaults.steps ?? "");
  renderOptions("vocoder", abilities.vocoders, (name) => name.toUpperCase());
  renderOptions("lang", abilities.languages, getLanguageName);
  getElement("presets").hidden = SLIDER_SETTINGS.some((name) => !abilities[name]);
  getElement("model-name").textContent = model.name;
  applySettings({});
}

/** Also fetches the weights of a vocoder other than the default, so that it works offline. */
function onVocoderChange() {
  const { value: vocoder } = getElement("vocoder", HTMLSelectElement);
  saveSettings({ vocoder });
  if (vocoder === tts.abilities?.vocoders[0]) return;
  tts.vocode(new Float32Array(FEATURE_COUNT), { vocoder }).catch(showError);
}

export function setUpSettings() {
  for (const [name, preset] of Object.entries(PRESETS)) {
    getElement("presets").append(createButton("chip", () => saveSettings(preset), name));
  }
  for (const name of SLIDER_SETTINGS)
    getInput(name).addEventListener("input", () => renderSliderValue(name));
  for (const name of NUMBER_SETTINGS) {
    getInput(name).addEventListener("change", () =>
      saveSettings({ [name]: getInput(name).valueAsNumber }),
    );
  }
  getElement("vocoder").addEventListener("change", onVocoderChange);
  getElement("lang").addEventListener("change", () =>
    saveSettings({ lang: getElement("lang", HTMLSelectElement).value }),
  );
  applySettings(getItem("settings") ?? {});
  tts.addEventListener("modelchange", onModelChange);
  onModelChange();
}
