"""A static server on loopback, for previewing a site."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from pixeltalk.errors import SetupError


class SiteHandler(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, which often calls JavaScript plain text.
    extensions_map = {  # noqa: RUF012
        ".gz": "application/gzip",
        ".js": "text/javascript",
        ".txt": "text/plain; charset=utf-8",
        ".webmanifest": "application/manifest+json",
        ".xz": "application/x-xz",
    }

    def handle(self) -> None:
        with suppress(ConnectionError):  # the visitor left mid-download
            super().handle()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # a rebuild shows on reload
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class SiteServer(ThreadingHTTPServer):
    request_queue_size = 64  # a page asks for all its modules at once


def serve(directory: Path, port: int) -> None:
    """Serves until interrupted. `port` 0 selects a free port."""
    try:
        server = SiteServer(("127.0.0.1", port), partial(SiteHandler, directory=str(directory)))
    except (OSError, OverflowError) as error:
        raise SetupError(f"cannot serve on port {port}: {error}") from error
    with server, suppress(KeyboardInterrupt):
        print(f"Serving on http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)", flush=True)
        server.serve_forever()
