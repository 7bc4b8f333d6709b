/** Reads a dropped directory. Only Chromium provides a FileSystemDirectoryHandle for one. */

/** One more than the library's limit, so that the library reports the error. */
const MAX_FILE_COUNT = 10_001;

/** @param {FileSystemDirectoryEntry} directory @returns {AsyncGenerator<FileSystemEntry>} */
async function* readEntries(directory) {
  const reader = directory.createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return;
    yield* batch.filter(({ name }) => !name.startsWith("."));
  }
}

/** @param {FileSystemDirectoryEntry} directory @param {Map<string, File>} files By path. */
export async function collectFiles(directory, files = new Map()) {
  for await (const entry of readEntries(directory)) {
    if (files.size >= MAX_FILE_COUNT) break;
    if (entry.isDirectory)
      await collectFiles(/** @type {FileSystemDirectoryEntry} */ (entry), files);
    else {
      const file = /** @type {FileSystemFileEntry} */ (entry);
      files.set(entry.fullPath, await new Promise((resolve, reject) => file.file(resolve, reject)));
    }
  }
  return files;
}
