/** The playback buttons and their keys. */

import { getElement, createIcon } from "./dom.js";
import { reader, speakActivePane } from "./playback.js";
import { getActivePaneName, paneEvents } from "./reader/panes.js";
import { settingsEvents } from "./settings.js";

const pauseButton = getElement("pause");

/** Whether the last navigation was by pointer. Tab resets it. */
let isPointerFocus = false;

const canResume = () => reader.state !== "stopped" || getActivePaneName() === "book";

function togglePause() {
  if (reader.isPlaying) reader.pause();
  else if (canResume()) reader.resume();
}

function renderPauseButton() {
  const offersResume = !reader.isPlaying && canResume();
  const label = offersResume ? "Resume" : "Pause";
  pauseButton.setAttribute("aria-disabled", String(!reader.isPlaying && !offersResume));
  // Replacing the icon between a press and its release would lose the click.
  if (pauseButton.getAttribute("aria-label") === label) return;
  pauseButton.setAttribute("aria-label", label);
  pauseButton.replaceChildren(createIcon(offersResume ? "play" : "pause"));
}

/**
 * Whether Space belongs to the focused element. A click leaves the focus on a control as a side
 * effect, so a button or list keeps Space only when it was reached by keyboard.
 * @param {Element} target
 */
function consumesSpace(target) {
  if (target.matches("textarea")) return true;
  if (!target.matches("button, select, [type=radio]:not(:checked)")) return false;
  if (target.id === "speak" && reader.state !== "stopped") return false;
  return !isPointerFocus || !canResume();
}

/** The key's command, unless the focused control uses that key. @param {KeyboardEvent} event */
function getKeyCommand({ key, target, ctrlKey, metaKey, altKey, shiftKey, isComposing }) {
  if (!(target instanceof Element) || isComposing || document.querySelector("dialog[open]")) return;
  if (key === "Enter" && (ctrlKey || metaKey)) return speakActivePane;
  if (key === "Escape") return () => reader.stop();
  if (ctrlKey || metaKey || altKey) return;
  if (key === " ") return consumesSpace(target) ? undefined : togglePause;
  if (target.matches("input, textarea, select")) return;
  const step = { ArrowLeft: /** @type {const} */ (-1), ArrowRight: /** @type {const} */ (1) }[key];
  if (step) return () => (shiftKey ? reader.skipChapter(step) : reader.skipSentence(step));
}

export function setUpTransport() {
  const commands = {
    speak: speakActivePane,
    stop: () => reader.stop(),
    pause: togglePause,
    "previous-sentence": () => reader.skipSentence(-1),
    "next-sentence": () => reader.skipSentence(1),
    "previous-chapter": () => reader.skipChapter(-1),
    "next-chapter": () => reader.skipChapter(1),
  };
  for (const [id, command] of Object.entries(commands))
    getElement(id).addEventListener("click", command);
  addEventListener("pointerdown", () => (isPointerFocus = true), { capture: true });
  let isSpaceHandled = false;
  addEventListener("keydown", (event) => {
    if (event.key === "Tab" && !document.querySelector("dialog[open]")) isPointerFocus = false;
    const command = getKeyCommand(event);
    if (event.key === " ") isSpaceHandled = Boolean(command);
    if (!command) return;
    event.preventDefault();
    if (!(event.repeat && command === togglePause)) command();
  });
  // Space activates a button on keyup.
  addEventListener("keyup", (event) => {
    if (event.key === " " && isSpaceHandled) event.preventDefault();
  });
  reader.addEventListener("change", renderPauseButton);
  // Resume must not play the inactive pane's text.
  paneEvents.addEventListener("change", () => reader.isPlaying || reader.stop());
  settingsEvents.addEventListener("change", () => reader.refreshAudio());
  renderPauseButton();
}
