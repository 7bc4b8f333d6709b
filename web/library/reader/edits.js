/** Maps an offset in a text to the same position after an edit. */

/** @typedef {{start: number, end: number, insertedLength: number}} Edit Offsets in the old text. */

/**
 * The shortest single replacement that turns `oldText` into `newText`.
 * @param {string} oldText @param {string} newText @returns {Edit}
 */
export function findEdit(oldText, newText) {
  const growth = newText.length - oldText.length;
  let start = 0;
  let end = oldText.length;
  while (start < end && oldText[start] === newText[start]) start++;
  while (Math.min(end, end + growth) > start && oldText[end - 1] === newText[end + growth - 1])
    end--;
  return { start, end, insertedLength: end + growth - start };
}

/** An offset inside the replaced range maps to its start. @param {number} offset @param {Edit} edit */
export function mapOffset(offset, { start, end, insertedLength }) {
  if (offset <= start) return offset;
  return offset < end ? start : offset - end + start + insertedLength;
}
