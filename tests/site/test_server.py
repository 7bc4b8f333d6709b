import re
import socket
import subprocess
import sys
from http.client import HTTPConnection

import pytest

from pixeltalk.errors import SetupError
from pixeltalk.site import serve

pytestmark = pytest.mark.native


def test_serves_modules_at_the_printed_address(tmp_path):
    (tmp_path / "a.js").write_text("export {};")
    script = "import pathlib, pixeltalk.site; pixeltalk.site.serve(pathlib.Path(), 0)"
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE
    ) as server:
        try:
            connection = HTTPConnection(
                re.search(r"127\.0\.0\.1:\d+", server.stdout.readline().decode())[0]
            )
            connection.request("GET", "/a.js")
            response = connection.getresponse()
            assert (response.headers["Content-Type"], response.read()) == (
                "text/javascript",
                b"export {};",
            )
        finally:
            server.terminate()


def test_a_port_in_use_is_an_error(tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        pytest.raises(SetupError, match="port"),
    ):
        serve(tmp_path, listener.getsockname()[1])
