// `pixeltalk site` writes xz.js, from the package xz-decompress.

export const XzReadableStream: new (compressed: ReadableStream) => ReadableStream;
