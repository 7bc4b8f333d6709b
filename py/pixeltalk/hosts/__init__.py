"""Selects CPython or Pyodide. No other module depends on which one is running."""

import sys

from pixeltalk.hosts.protocol import Host


def current() -> Host:
    host: Host
    if sys.platform == "emscripten":
        from pixeltalk.hosts.browser import BrowserHost

        host = BrowserHost()
    else:
        from pixeltalk.hosts.native import NativeHost

        host = NativeHost()
    return host
