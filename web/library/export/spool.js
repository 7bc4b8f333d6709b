/** Buffers a file in memory, spilling to the origin private file system past BATCH_BYTES. */

const DIRECTORY_NAME = "pixeltalk-exports";
const BATCH_BYTES = 4_000_000;
/** The browser copies a finished file to Downloads asynchronously, so it must be retained. */
const RETENTION_MS = 10 * 60_000;

async function openDirectory() {
  const root = await navigator.storage.getDirectory();
  return root.getDirectoryHandle(DIRECTORY_NAME, { create: true });
}

/** Deletes the files of earlier exports. Files that are being written are locked, and remain. */
export async function deleteExpiredFiles() {
  try {
    const directory = await openDirectory();
    for await (const [name, handle] of directory.entries()) {
      const { lastModified } = await /** @type {FileSystemFileHandle} */ (handle).getFile();
      if (Date.now() - lastModified > RETENTION_MS)
        await directory.removeEntry(name).catch(() => {});
    }
  } catch {
    // Storage is denied, so no files exist.
  }
}

async function createFile() {
  await deleteExpiredFiles();
  const directory = await openDirectory();
  const handle = await directory.getFileHandle(crypto.randomUUID(), { create: true });
  return { directory, handle, writer: await handle.createWritable() };
}

export class Spool {
  /** @type {BlobPart[]} */ #batch = [];
  #batchBytes = 0;
  /**
   * Where storage is denied, batches become blobs, which the browser pages out as it needs to.
   * @type {Blob[]}
   */
  #blobs = [];
  /** @type {Awaited<ReturnType<typeof createFile>> | null | undefined} */
  #file;

  /** @param {string | ArrayBufferView<ArrayBuffer>} part */
  append(part) {
    this.#batch.push(part);
    this.#batchBytes += typeof part === "string" ? part.length : part.byteLength;
  }

  /** Await this between calls of `append`. */
  async flushIfFull() {
    if (this.#batchBytes < BATCH_BYTES) return;
    const blob = new Blob(this.#batch.splice(0));
    this.#batchBytes = 0;
    if (this.#file === undefined) this.#file = await createFile().catch(() => null);
    if (this.#file) await this.#file.writer.write(blob);
    else this.#blobs.push(blob);
  }

  /** @returns {Promise<BlobPart[]>} */
  async finish() {
    await this.#file?.writer.close();
    return [...(this.#file ? [await this.#file.handle.getFile()] : this.#blobs), ...this.#batch];
  }

  async discard() {
    await this.#file?.writer.abort().catch(() => {});
    await this.#file?.directory.removeEntry(this.#file.handle.name).catch(() => {});
  }
}
