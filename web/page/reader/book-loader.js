/** Loads books from the file picker, drag and drop, the clipboard and the shelf. */

import { sha256 } from "../../library/digests.js";
import { formats } from "../../library/manifest.js";
import { getElement, createButton, createIconButton, createElement } from "../dom.js";
import { loadEngine, ready, tts } from "../engine.js";
import { showModels } from "../models/button.js";
import { showError, dismissNotice, formatError } from "../notices.js";
import { getSettings } from "../settings.js";
import { getItem, getTabItem } from "../store.js";
import { discardBook, openBook, getOpenBookId } from "./book.js";
import { showPane } from "./panes.js";
import { getPercent } from "./position.js";
import { loadBookFile, listBooks, deleteBook } from "./book-store.js";

/** Longer pastes open as a book: a textarea would be slow, and persists no position. */
const MAX_PASTE_LENGTH = 20_000;
/** With no extension, a file is read as the text box is: as plain text with light Markdown. */
const PASTE_NAME = "Pasted text";

const shelfDialog = getElement("shelf", HTMLDialogElement);

/** @param {Parameters<typeof openBook>} parameters */
function loadBook(...[name, parsePromise, options]) {
  dismissNotice("error");
  openBook(name, parsePromise, options).catch((error) => {
    if (error.name === "AbortError" || tts.state === "error") return;
    showError(`Could not open ${name}. ${formatError(error)}`);
  });
}

/** @param {File} file */
async function parseFile(file) {
  await loadEngine();
  const { lang } = getSettings();
  const document = await tts.open(file, { lang });
  if (!document.text.trim()) {
    document.close();
    throw new Error("It has no text.");
  }
  const bytes = await file.arrayBuffer();
  const id = await sha256(bytes); // independent of the file name
  const { name } = file;
  const title = document.title || name.replace(/(?<=.)\.\w+$/, "");
  return { id, document, name, title, lang, bytes };
}

/** @param {File | undefined} file */
function openFile(file) {
  // Opening a book closes the one that an export is reading.
  if (!file || getElement("export", HTMLDialogElement).open) return;
  loadBook(file.name, parseFile(file));
  showPane("book");
}

/** @param {string} id @param {import("../stored-values.js").Position} [tabPosition] */
function openStoredBook(id, tabPosition) {
  const record = getItem(`book:${id}`);
  if (!record) return false;
  const parseStoredFile = async () => {
    const [bytes] = await Promise.all([loadBookFile(id), ready]);
    if (!bytes)
      throw new Error("The browser has cleared it. Open the file again to go on from your place.");
    const { title, lang = getSettings().lang } = record;
    // Earlier releases shelved a paste as strict Markdown, which omits indented paragraphs.
    const name = record.name === `${PASTE_NAME}.md` ? PASTE_NAME : record.name;
    return { id, name, title, lang, document: await tts.open(bytes, { name, lang }) };
  };
  loadBook(record.title, parseStoredFile(), { id, tabPosition });
  return true;
}

function renderShelf() {
  const rows = listBooks().map(({ id, title, ...position }) => {
    const onclick = () => {
      shelfDialog.close();
      if (id === getOpenBookId() || openStoredBook(id)) showPane("book");
    };
    return createElement(
      "li",
      {},
      createButton("quiet", onclick, title),
      createElement("span", { className: "small" }, `${Math.floor(getPercent(position))}%`),
      createIconButton(`Remove ${title}`, () => {
        if (!confirm(`Remove “${title}” and your place in it from this device?`)) return;
        discardBook(id);
        deleteBook(id).catch(showError);
        renderShelf();
        shelfDialog.querySelector("button")?.focus();
      }),
    );
  });
  getElement("books").replaceChildren(...rows);
}

/** @param {ClipboardEvent} event */
function onPaste(event) {
  if (!event.clipboardData || event.target instanceof HTMLInputElement) return;
  const text = event.clipboardData.getData("text/plain");
  const isHtml = /^\s*<(!doctype html|html)/i.test(text);
  const extension = /^\s*<speak[\s>]/.test(text) ? ".ssml" : "";
  // Word processors add an image of the selection to the clipboard.
  const [file] = [...event.clipboardData.files].filter(({ type }) => !type.startsWith("image/"));
  if (file) openFile(file);
  else if (isHtml) openFile(new File([text], "Pasted page.html"));
  else if (text.length > MAX_PASTE_LENGTH) openFile(new File([text], PASTE_NAME + extension));
  else return;
  event.preventDefault();
}

/** @param {DragEvent} event */
function onDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  getElement("sheet").classList.toggle("dropping", event.type === "dragover");
  if (event.type !== "drop") return;
  const entries = Array.from(event.dataTransfer.items, (item) => item.webkitGetAsEntry());
  const directory = /** @type {FileSystemDirectoryEntry} */ (entries.find((e) => e?.isDirectory));
  if (directory) showModels({ directory });
  else openFile(event.dataTransfer.files[0]);
}

export function setUpOpening() {
  const fileInput = getElement("file", HTMLInputElement);
  fileInput.accept = formats.flatMap(({ suffixes }) => suffixes).join();
  getElement("open").addEventListener("click", () => fileInput.click());
  fileInput.addEventListener("change", () => {
    openFile(fileInput.files?.[0]);
    fileInput.value = "";
  });
  addEventListener("paste", onPaste);
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, onDrag);
  getElement("show-shelf").addEventListener("click", () => {
    renderShelf();
    shelfDialog.showModal();
  });
  const [openId, pane] = [getTabItem("open"), getTabItem("pane")];
  const position = getTabItem("position");
  const tabPosition = position?.id === openId ? position : undefined;
  if (openStoredBook(openId ?? "", tabPosition) && pane === "book") showPane("book");
}
