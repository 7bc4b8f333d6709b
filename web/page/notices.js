/** Notices above the playback buttons, at most one per topic. */

import { PixeltalkError } from "../pixeltalk.js";
import { getElement, createButton, createIconButton, createElement } from "./dom.js";

/** @typedef {{label: string, onClick: () => void}} Action */

/** @type {Map<string, HTMLElement>} */
const noticesByTopic = new Map();
/** The error that the "error" notice displays. @type {unknown} */
let reportedError;

/** By `name`, for exceptions whose own message is written for programmers. */
const EXCEPTION_MESSAGES = new Map([
  ["QuotaExceededError", "this device's storage is full"],
  ["SecurityError", "the browser has blocked access to storage"],
  ["NotFoundError", "the file was moved or deleted"],
  ["NotReadableError", "the file cannot be read"],
  ["TypeError", "the page had an internal error. Reload it and try again"],
]);

/**
 * @param {string} topic
 * @param {string} message
 * @param {{action?: Action, isError?: boolean}} [options]
 */
export function showNotice(topic, message, { action, isError = false } = {}) {
  const properties = isError ? { className: "problem", role: "alert" } : { role: "status" };
  const text = createElement("p", properties, message);
  const notice = createElement("div", { className: "notice" }, text);
  if (action) notice.append(createButton("chip", action.onClick, action.label));
  notice.append(createIconButton("Dismiss", () => dismissNotice(topic)));
  dismissNotice(topic);
  noticesByTopic.set(topic, notice);
  getElement("notices").append(notice);
}

/** @param {string} topic */
export function dismissNotice(topic) {
  noticesByTopic.get(topic)?.remove();
  noticesByTopic.delete(topic);
}

/** @param {(error: unknown) => boolean} predicate Receives the argument of the last `showError`. */
export function dismissErrorIf(predicate) {
  if (predicate(reportedError)) dismissNotice("error");
}

/** A message for users, with no exception class names. @param {unknown} error */
export function formatError(error) {
  if (error instanceof PixeltalkError && error.reason === "no-words")
    return "This text has no words to read.";
  let message =
    error instanceof Error ? (EXCEPTION_MESSAGES.get(error.name) ?? error.message) : String(error);
  if (error instanceof PixeltalkError)
    message = message.replace(/(?<=^|: )(?:Uncaught )?[\w.]*(?:Error|Exception): /g, "");
  message = message.replaceAll(new URL("assets/", location.href).href, "");
  return message.charAt(0).toUpperCase() + message.slice(1);
}

/** @param {unknown} error @param {Action} [action] */
export function showError(error, action) {
  reportedError = error;
  showNotice("error", formatError(error), { action, isError: true });
}

/** @param {readonly {text: string}[]} skipped */
export function describeSkipped(skipped) {
  const truncate = (/** @type {string} */ text) => text.replace(/^(.{30}).+/su, "$1…");
  const excerpts = skipped.slice(-3).map(({ text }) => `“${truncate(text)}”`);
  const suffix = skipped.length > 3 ? ` and ${skipped.length - 3} more` : "";
  return `Not read aloud: ${excerpts.join(", ")}${suffix}.`;
}
