"""Copies the engine's startup snapshot between browser contexts, which halves a start's cost."""

import base64
from typing import NamedTuple

_READ_SNAPSHOT = """async () => {
  const { snapshotUrl } = await import("./library/manifest.js");
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; ) {
    for (const cacheName of await caches.keys()) {
      const response = await caches.match(snapshotUrl, { cacheName });
      if (!response) continue;
      const path = snapshotUrl.replace(new URL(".", location).href, "");
      const content = new Uint8Array(await response.arrayBuffer()).toBase64();
      return [cacheName, path, Object.fromEntries(response.headers), content];
    }
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error("timeout waiting for the startup snapshot");
}"""

_WRITE_SNAPSHOT = """async ([cacheName, url, headers]) => {
  const content = await (await fetch("/snapshot.bin")).arrayBuffer();
  await (await caches.open(cacheName)).put(url, new Response(content, { headers }));
}"""


class StartupSnapshot(NamedTuple):
    cache_name: str
    path: str  # relative to the site's URL
    headers: dict[str, str]
    content: bytes

    @classmethod
    def read_from(cls, page):
        """Read the snapshot that `page`, a document at the site's root, stored as it started."""
        *fields, encoded = page.evaluate(_READ_SNAPSHOT)
        return cls(*fields, base64.b64decode(encoded))

    def install_in(self, page, server, site_url=None):
        """Navigate `page` to `server`'s origin, and cache the snapshot there for `site_url`.

        `site_url` defaults to `server.url`. The entry has the extra header `Installed`.
        """
        server.setup_files |= {"/setup.html": b"<!doctype html>", "/snapshot.bin": self.content}
        page.goto(f"{server.origin}/setup.html")
        url = (site_url or server.url) + self.path
        page.evaluate(_WRITE_SNAPSHOT, [self.cache_name, url, self.headers | {"Installed": "1"}])
