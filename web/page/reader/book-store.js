/** The shelf: book files in IndexedDB, with a record of each in the key-value store. */

import { deleteItem, FORMAT_VERSION, listKeySuffixes, getItem, warnUnsaved } from "../store.js";

/** The in-memory fallback for failed writes. @type {Map<string, ArrayBuffer>} */
const unsavedFiles = new Map();

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(files: IDBObjectStore) => IDBRequest<T>} createRequest
 * @returns {Promise<T>}
 */
function runTransaction(mode, createRequest) {
  return new Promise((resolve, reject) => {
    const openRequest = indexedDB.open("pixeltalk-shelf", FORMAT_VERSION);
    openRequest.onupgradeneeded = () => openRequest.result.createObjectStore("files");
    openRequest.onerror = () => reject(openRequest.error);
    openRequest.onsuccess = () => {
      try {
        const transaction = openRequest.result.transaction("files", mode);
        const request = createRequest(transaction.objectStore("files"));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      } catch (error) {
        reject(error);
      }
      openRequest.result.close();
    };
  });
}

/** Most recently opened first. */
export function listBooks() {
  return listKeySuffixes("book:")
    .flatMap((id) => {
      const record = getItem(`book:${id}`);
      return record ? [{ id, ...record }] : [];
    })
    .sort((a, b) => b.opened - a.opened);
}

/** @param {string} id @param {ArrayBuffer} bytes */
export async function saveBookFile(id, bytes) {
  unsavedFiles.set(id, bytes);
  try {
    await runTransaction("readwrite", (files) => files.put(bytes, id));
    unsavedFiles.delete(id);
    await navigator.storage.persist?.();
  } catch {
    warnUnsaved();
  }
}

/** @param {string} id @returns {Promise<ArrayBuffer | undefined>} */
export async function loadBookFile(id) {
  const bytes =
    unsavedFiles.get(id) ??
    (await runTransaction("readonly", (files) => files.get(id)).catch(() => {}));
  return bytes instanceof ArrayBuffer ? bytes : undefined;
}

/**
 * Sites of one origin share the files, so the last to remove a book deletes its file.
 * @param {string} id
 */
export async function deleteBook(id) {
  const wasUnsaved = unsavedFiles.delete(id);
  const isUnused = await deleteItem(`book:${id}`);
  if (isUnused && !wasUnsaved) await runTransaction("readwrite", (files) => files.delete(id));
}
