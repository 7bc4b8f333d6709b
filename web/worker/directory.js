/** Reads a directory that the user has picked, as blobs by relative path. */

/** @import { FileEntries } from "../library/rpc/protocol.js" */
import { PixeltalkError, wrapError } from "../library/errors.js";

const MAX_FILE_COUNT = 10_000;

/**
 * @param {FileSystemDirectoryHandle} directory @param {string} path
 * @returns {AsyncGenerator<[string, Blob]>}
 */
async function* walkDirectory(directory, path) {
  for await (const [name, handle] of directory.entries()) {
    if (name.startsWith(".")) continue;
    if (handle.kind === "directory") yield* walkDirectory(handle, `${path}/${name}`);
    else yield [`${path}/${name}`, await handle.getFile()];
  }
}

/** @param {FileEntries | FileSystemDirectoryHandle} source */
export async function readDirectory(source) {
  /** @type {[string[], Blob][]} */
  const entries = [];
  try {
    const blobs = Array.isArray(source) ? source : walkDirectory(source, source.name);
    for await (const [path, file] of blobs) {
      const parts = path.split("/").filter((part) => part && part !== ".");
      if (parts.length && !parts.includes("..")) entries.push([parts, file]);
      if (entries.length > MAX_FILE_COUNT) {
        throw new PixeltalkError("limit", `a model's folder may have ${MAX_FILE_COUNT} files at most`);
      }
    }
  } catch (error) {
    throw wrapError(error, "model", "the folder cannot be read");
  }
  // A file picker's paths start with the directory's name.
  const rootName = entries[0]?.[0][0];
  const hasRoot = entries.length > 0 && entries.every(([parts]) => parts[1] && parts[0] === rootName);
  /** @type {Map<string, Blob>} */
  const files = new Map(entries.map(([parts, file]) => [parts.slice(+hasRoot).join("/"), file]));
  return { name: hasRoot ? rootName : "folder", files };
}
