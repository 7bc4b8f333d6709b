/** The dialog that shows how a word is read, and takes a respelling for it. */

/** @import { Sentence } from "../pixeltalk.js" */
import { getElement, createIconButton, createElement } from "./dom.js";
import { tts } from "./engine.js";
import * as lexicon from "./lexicon.js";
import { describeSkipped, formatError } from "./notices.js";
import { reader } from "./playback.js";
import { getActivePane } from "./reader/panes.js";
import { getSettings, settingsEvents } from "./settings.js";

/** Characters of context on each side of a word, to disambiguate homographs such as "lead". */
const CONTEXT_LENGTH = 300;
const MAX_PHRASE_LENGTH = 80;

const dialog = getElement("pronounce", HTMLDialogElement);
const wordInput = getElement("written", HTMLInputElement);
const respellingInput = getElement("respelling", HTMLInputElement);
const errorElement = getElement("pronounce-problem");
let latestRequestId = 0;

const getPreviewLexicon = () =>
  lexicon.createUpdatedLexicon(wordInput.value.trim(), respellingInput.value.trim());

/** @param {() => Promise<unknown>} operation */
async function runReportingErrors(operation) {
  errorElement.textContent = "";
  await operation().catch((error) => (errorElement.textContent = formatError(error)));
}

/** @param {Promise<Sentence[]>} reading @param {{start: number, end: number}} [span] */
async function showReading(reading, { start, end } = { start: 0, end: Infinity }) {
  const requestId = ++latestRequestId;
  const sentences = await reading;
  if (requestId !== latestRequestId) return;
  /** @param {{start: number, end: number}} part */
  const overlapsSpan = (part) => part.end > start && part.start < end;
  const words = sentences.flatMap((sentence) => sentence.words).filter(overlapsSpan);
  const skipped = sentences.flatMap((sentence) => sentence.skipped).filter(overlapsSpan);
  const respelling = createElement("b", {}, words.map((word) => word.respelling).join(" "));
  const phones = words.map(({ word, phones }) => `${word}: ${phones.join(" ")}`).join(" · ");
  const lines = words.length ? [createElement("p", {}, "Read as ", respelling)] : [];
  if (words.length) lines.push(createElement("p", { className: "small" }, phones));
  if (skipped.length) lines.push(createElement("p", {}, describeSkipped(skipped)));
  getElement("reading").replaceChildren(...lines);
}

function readWord() {
  const text = wordInput.value.trim();
  const options = { lexicon: getPreviewLexicon(), format: /** @type {const} */ ("text") };
  return showReading(text ? tts.read(text, options) : Promise.resolve([]));
}

/** @param {string} text */
function fillInputs(text) {
  wordInput.value = text;
  const savedWord = lexicon.findSavedWord(text.trim());
  respellingInput.value = savedWord ? lexicon.getLexicon()[savedWord] : "";
}

async function readInContext() {
  const pane = getActivePane();
  const selection = pane.getSelection();
  const playable = await pane.getPlayable().catch(() => undefined);
  if (!playable) return;
  const word = playable.findWord(selection?.start ?? playable.offset);
  const { start, end } = selection && selection.end > selection.start ? selection : word;
  const phrase = playable.text.slice(start, Math.min(end, start + MAX_PHRASE_LENGTH));
  fillInputs(phrase.replace(/^[\s"“‘([*_]+|[\s"”’)\]*_.,;:!?]+$/g, "").replace(/\s+/g, " "));
  wordInput.select();
  const span = { start, end: start + phrase.length };
  const sentences = tts.read(playable.source, {
    start: Math.max(0, start - CONTEXT_LENGTH),
    end: Math.min(playable.text.length, span.end + CONTEXT_LENGTH),
    format: playable.format,
    lexicon: lexicon.getLexicon(),
  });
  await showReading(sentences, span);
}

function renderLexicon() {
  const rows = Object.entries(lexicon.getLexicon()).map(([word, respelling]) =>
    createElement(
      "li",
      {},
      createElement("span", {}, createElement("b", {}, word), ` → ${respelling}`),
      createIconButton(`Remove ${word}`, () => {
        lexicon.saveLexicon(lexicon.createUpdatedLexicon(word, ""));
        renderLexicon();
        fillInputs(wordInput.value);
        wordInput.focus();
        runReportingErrors(readWord);
      }),
    ),
  );
  getElement("fixes").replaceChildren(...rows);
}

export function setUpPronounce() {
  const openButton = getElement("show-pronounce");
  settingsEvents.addEventListener("change", () => (openButton.hidden = !lexicon.isEnglish()));
  openButton.addEventListener("click", () => {
    reader.pause();
    reader.refreshAudio();
    fillInputs("");
    getElement("reading").replaceChildren();
    renderLexicon();
    // Must precede showModal(), which clears the selection.
    runReportingErrors(readInContext);
    dialog.showModal();
  });
  wordInput.addEventListener("input", () => {
    fillInputs(wordInput.value);
    runReportingErrors(readWord);
  });
  getElement("hear").addEventListener("click", () =>
    runReportingErrors(async () => {
      tts.unlock();
      await readWord();
      const options = { ...getSettings(), lexicon: getPreviewLexicon(), interrupt: true };
      await tts.speak(wordInput.value, { ...options, format: "text" });
    }),
  );
  getElement("pronounce-form").addEventListener("submit", (event) => {
    event.preventDefault();
    runReportingErrors(async () => {
      const [word, respelling] = [wordInput.value.trim(), respellingInput.value.trim()];
      if (!word) throw new Error("The word is blank. Type the word to pronounce.");
      await readWord(); // throws if the respelling is invalid
      lexicon.saveLexicon(lexicon.createUpdatedLexicon(word, respelling));
      renderLexicon();
    });
  });
}
