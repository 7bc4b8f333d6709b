/** An HTTP request with progress reports and an idle timeout. */

import { wrapError } from "../errors.js";

const STALL_TIMEOUT_MS = 30_000;
const BLOB_BYTES = 8e6; // the browser may move a blob to disk, but not an array

/**
 * Reads no body after an error status, and stops reading after `limit` bytes.
 * @param {string} url
 * @param {RequestInit & { onBytes?: (bytes: number) => void, limit?: number }} options
 */
export async function downloadBlob(url, { onBytes, limit = 2 ** 31, signal, ...options }) {
  const controller = new AbortController();
  signal?.addEventListener("abort", () => controller.abort(), { signal: controller.signal });
  const onTimeout = () => controller.abort(new Error("no data arrives"));
  const displayUrl = url.split("?")[0]; // a query may hold a signature
  let timer = setTimeout(onTimeout, STALL_TIMEOUT_MS);
  let errorContext = `cannot fetch ${displayUrl}`;
  try {
    signal?.throwIfAborted();
    const { ok, status, headers, body } = await fetch(url, { ...options, signal: controller.signal });
    errorContext = `the download of ${displayUrl} was cut short`;
    const reader = ok ? body?.getReader() : undefined;
    const [blobs, parts] = /** @type {BlobPart[][]} */ ([[], []]);
    for (let bytes = 0, part; bytes <= limit && (part = (await reader?.read())?.value);) {
      clearTimeout(timer);
      timer = setTimeout(onTimeout, STALL_TIMEOUT_MS);
      parts.push(part);
      bytes += part.length;
      if (bytes > BLOB_BYTES * (blobs.length + 1)) blobs.push(new Blob(parts.splice(0)));
      onBytes?.(bytes);
    }
    return { ok, status, headers, body: new Blob([...blobs, ...parts]) };
  } catch (error) {
    throw wrapError(error, "network", errorContext);
  } finally {
    clearTimeout(timer);
    controller.abort();
  }
}
