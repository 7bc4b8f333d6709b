"""Fault injection: worker termination and site updates."""

import re
from hashlib import sha256

# `killWorker()` terminates the latest worker with no event, as a browser does when out of memory.
WORKER_SPY_SCRIPT = """
  globalThis.instances = { Worker: [], AudioContext: [] };
  for (const name in instances) {
    globalThis[name] = new Proxy(globalThis[name], {
      construct(Class, args) {
        const instance = new Class(...args);
        instance.alive = new Promise((resolve) =>
          instance.addEventListener("message", ({ data }) => data.type === "alive" && resolve()));
        instances[name].push(instance);
        return instance;
      },
    });
  }
  globalThis.killWorker = async (worker = instances.Worker.at(-1)) => {
    await worker.alive;
    worker.terminate();
  };"""


def publish_version(server, site, title, renamed=()):
    """Serve a new site version with `title`, in which the assets in `renamed` have new hashes."""
    [version] = re.findall(r'version = "(\w+)"', (site / "site-files.js").read_text())
    page, manifest = ((site / name).read_bytes() for name in ("index.html", "library/manifest.js"))
    new_files = {"index.html": page.replace(b"<title>pixeltalk", f"<title>{title}".encode())}
    for path in renamed:
        new_path = re.sub(r"-\w{12}\.", "-000000000000.", path)
        server.replies |= {path: 404, new_path: (site / path).read_bytes()}
        new_files["library/manifest.js"] = manifest = manifest.replace(
            path.encode(), new_path.encode()
        )
    for name in ("sw.js", "site-files.js"):
        text = (site / name).read_text().replace(version, title)
        for path, content in new_files.items():
            text = text.replace(
                *(sha256(c).hexdigest() for c in ((site / path).read_bytes(), content))
            )
        server.replies[name] = text.encode()
    # A Hugging Face Space injects a script into the page.
    new_files["index.html"] = new_files["index.html"].replace(
        b"<head>", b"<head><script>host = {};</script>"
    )
    server.replies |= new_files
