/** Persists the user's text across visits and tabs, with a stack of the texts that were replaced. */

/** @import { Draft } from "../stored-values.js" */
import { getElement, createButton } from "../dom.js";
import { reader, speakActivePane } from "../playback.js";
import { getItem, getTabItem, setItem } from "../store.js";
import { textArea, setText } from "./editor.js";
import { showPane } from "./panes.js";

const SAMPLES = {
  Story:
    "The lighthouse keeper had one rule: never answer the sea. But on the ninth night of the storm, " +
    "something knocked, very politely, on the door.\n\n“Excuse me,” it said. “Is this the way to the moon?”",
  Numbers:
    "Dr. Okafor's train leaves St. Louis at 7:05 a.m. on March 3rd, 2031. " +
    "The ticket costs $49.99, which is 15% off, for 297 miles at up to 110 mph.",
  "Tricky words":
    "Yesterday I read a book, and today I will read another. " +
    "The wind was too strong to wind the sail, so we stayed close to home to record a record.",
  Markdown:
    "# Pancakes\n\nYou will need **three** things:\n\n- 1 1/2 cups of flour\n- 2 eggs\n- 300 ml of milk\n\n" +
    "Whisk, rest for *ten minutes*, and fry.",
  "Tongue twister":
    "Six pink pixels picked a pack of pickled plums. Which plump plum did the sixth pixel pick?",
};

/** @type {Draft} */
let draft = { text: textArea.defaultValue, own: false, earlier: [] };
/** @type {string | undefined} */
let otherTabText;

const getUserTexts = ({ own, text } = draft) => (own && text.trim() ? [text] : []);

/** @param {Draft} next */
function renderDraft(next) {
  draft = next;
  if (textArea.value !== draft.text) setText(draft.text);
  getElement("restore").hidden = !draft.earlier.length;
}

/** Text that another tab has saved is pushed onto `earlier`. @param {Draft} next */
function saveDraft(next) {
  const stored = getItem("draft") ?? draft;
  const knownTexts = new Set([draft.text, ...draft.earlier, next.text]);
  const otherTabTexts = [...stored.earlier, ...getUserTexts(stored)].filter(
    (text) => !knownTexts.has(text),
  );
  // The other tab's current text replaces its previous version.
  const isOutdated = (/** @type {string} */ text) =>
    text === otherTabText && text !== stored.text && !stored.earlier.includes(text);
  const earlier = [...next.earlier.filter((text) => !isOutdated(text)), ...otherTabTexts];
  if (stored.text !== draft.text) otherTabText = stored.text;
  renderDraft({ ...next, earlier });
  setItem("draft", draft);
}

/** Pushes the user's text onto `earlier`. @param {string} text @param {boolean} own */
const replaceDraft = (text, own) =>
  saveDraft({ text, own, earlier: [...draft.earlier, ...getUserTexts()] });

/** Shows a sample's or link's text. @param {string} text */
export function showExternalText(text) {
  if (text !== draft.text) replaceDraft(text, false);
  showPane("editor");
}

export function setUpDrafts() {
  const typedWhileLoading = textArea.value !== textArea.defaultValue && textArea.value;
  draft = getTabItem("draft") ?? draft;
  if (typedWhileLoading === false) renderDraft(draft);
  else replaceDraft(typedWhileLoading, true);

  textArea.addEventListener("input", () =>
    saveDraft({ ...draft, text: textArea.value, own: true }),
  );
  getElement("restore").addEventListener("click", () => {
    reader.stop();
    const earlier = [...getUserTexts(), ...draft.earlier];
    saveDraft({ text: earlier.pop() ?? "", own: true, earlier });
    textArea.focus();
  });
  for (const [name, text] of Object.entries(SAMPLES)) {
    const onclick = () => {
      showExternalText(text);
      speakActivePane();
    };
    getElement("samples").append(createButton("chip", onclick, name));
  }
}
