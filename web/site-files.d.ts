// `pixeltalk site` generates site-files.js: the files that the service worker caches. It excludes
// the large assets, which library/assets.js caches.

/** Changes whenever any file of the site does. */
export const version: string;
export const files: { path: string; sha256: string; bytes: number }[];
/** Cached only after WebGPU has been used. */
export const webgpuFiles: typeof files;
/** Identifies this version of index.html, which holds it in its last element. */
export const pageId: string;
