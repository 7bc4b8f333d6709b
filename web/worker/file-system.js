/** Adds archives and blobs to Python's file system. */

export const PACKAGES_DIRECTORY = "/packages";
export const MODEL_DIRECTORY = "/model";

/**
 * Yields the path and a view of each file in a USTAR archive from the site builder.
 * @param {ArrayBuffer} tar @returns {Generator<[string, Uint8Array<ArrayBuffer>]>}
 */
export function* readTarEntries(tar) {
  const decoder = new TextDecoder();
  const readField = (/** @type {number} */ offset, /** @type {number} */ length) =>
    decoder.decode(new Uint8Array(tar, offset, length)).split("\0", 1)[0];
  for (let offset = 0, name; (name = readField(offset, 100));) {
    const size = parseInt(readField(offset + 124, 12), 8);
    yield [
      [readField(offset + 345, 155), name].filter(Boolean).join("/"),
      new Uint8Array(tar, offset + 512, size),
    ];
    offset += 512 + Math.ceil(size / 512) * 512;
  }
}

/** @param {any} FS Emscripten's file system. @param {ArrayBuffer} tar @param {string} directory */
export function extractTar(FS, tar, directory) {
  for (const [name, content] of readTarEntries(tar)) {
    const path = `${directory}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, content, { canOwn: true });
  }
}

/**
 * Mounts blobs as files, which are read on demand.
 * @param {any} FS @param {Map<string, Blob>} files @param {string} directory
 */
export function mountBlobs(FS, files, directory) {
  FS.mkdirTree(directory);
  const blobs = Array.from(files, ([name, data]) => ({ name, data }));
  FS.mount(FS.filesystems.WORKERFS, { blobs }, directory);
}
