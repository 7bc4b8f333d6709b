"""A static server with request logging and per-path response overrides."""

import lzma
import threading
from functools import cache, partial
from pathlib import Path

from pixeltalk.site.server import SiteHandler, SiteServer

PREFIX = "/some/path/"

decompress_xz = cache(lzma.decompress)


class StaticServer:
    """Serves `directory` under PREFIX on its own port, and therefore its own origin.

    With `decompress`, xz files are served decompressed, which saves 1-2 s per engine start.
    """

    def __init__(self, directory, headers=None, port=0, decompress=True):
        self.decompress = decompress
        self.requests = []  # paths relative to PREFIX
        self.replies = {}  # by path: bytes, an HTTP status, or a function of the handler
        self.setup_files = {}  # bytes by path outside PREFIX; not logged, no `headers`
        server = self

        class Handler(SiteHandler):
            def send_head(self):
                if self.path in server.setup_files:
                    return self.send_content(server.setup_files[self.path])
                if not self.path.startswith(PREFIX):
                    return self.send_error(404)
                self.path = self.path.removeprefix(PREFIX[:-1])
                server.requests.append(self.path[1:])
                reply = server.replies.get(self.path[1:])
                file = Path(directory, self.path[1:])
                if reply is None and server.decompress and file.suffix == ".xz" and file.is_file():
                    reply = decompress_xz(file.read_bytes())
                if reply is None:
                    return super().send_head()
                if callable(reply):
                    return reply(self)
                if isinstance(reply, int):
                    return self.send_error(reply)
                return self.send_content(reply)

            def send_content(self, content):
                self.send_response(200)
                name = "index.html" if self.path.endswith("/") else self.path
                self.send_header("Content-Type", self.guess_type(name))
                self.end_headers()
                self.wfile.write(content)

            def end_headers(self):
                if headers and self.path not in server.setup_files:
                    for name, value in headers.items():
                        self.send_header(name, value)
                super().end_headers()

        self._server = SiteServer(("127.0.0.1", port), partial(Handler, directory=str(directory)))
        self.port = self._server.server_port
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = self.origin + PREFIX
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
