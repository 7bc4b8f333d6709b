/** The fallback rules for downloads. tests/site/test_parity.py compares them with Python's. */

/** @import { DownloadPlan } from "../library/rpc/protocol.js" */
import { PixeltalkError } from "../library/errors.js";
import { downloadBlob } from "../library/storage/download.js";

/**
 * Tries each mirror until a download passes `verify`. Rejects with the first mirror's error.
 * @template Result
 * @param {DownloadPlan} plan @param {string} path @param {Parameters<typeof downloadBlob>[1]} options
 * @param {(content: Blob) => Promise<Result>} verify
 */
export async function downloadFromMirrors({ source, places }, path, options, verify) {
  let firstError;
  for (const template of places) {
    const url = template.replace("{path}", path.split("/").map(encodeURIComponent).join("/"));
    try {
      const { status, body } = await downloadBlob(url, options);
      if (status === 200) return await verify(body);
      throw new PixeltalkError("network", `cannot download ${source}/${path}: HTTP ${status}`);
    } catch (error) {
      firstError ??= error;
    }
  }
  throw firstError ?? new PixeltalkError("model", `${source}/${path} is damaged on this device`);
}

/**
 * Resolves to the source's current plan, or to that of a complete download if the source fails.
 * @param {() => Promise<DownloadPlan>} fetchPlan
 * @param {{ plan: DownloadPlan, complete: boolean }} [record] @returns {Promise<DownloadPlan>}
 */
export async function resolvePlan(fetchPlan, record) {
  try {
    return await fetchPlan();
  } catch (error) {
    if (record?.complete) return { ...record.plan, places: [] };
    throw error;
  }
}
