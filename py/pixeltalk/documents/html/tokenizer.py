"""Every use of HTMLParser's private API: `rawdata` and two `parse_*` methods."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

_CDATA_START, _CDATA_END = "<![CDATA[", "]]>"


class Tokenizer(HTMLParser):
    """Tokenizes incrementally. A terminated CDATA section is text."""

    def feed_chunks(self, html: str) -> Iterator[None]:
        """Call the handlers for all of `html`, and yield after each chunk."""
        html = re.sub(r"&#[0-9]{100,};?", "\ufffd", html)  # exceeds the digit limit of int()
        self.html, self._fed_length = html, 0
        self._last_cdata_end = html.rfind(_CDATA_END) + len(_CDATA_END)
        while (start := self._fed_length) < len(html):
            # Pyodide's parser rescans an incomplete tag at each feed, so chunks grow with it.
            self._fed_length = min(len(html), start + max(4096, len(self.rawdata)))
            self.feed(html[start : self._fed_length])
            yield
        self.close()

    def parse_html_declaration(self, i: int) -> int:
        if self.rawdata.startswith(_CDATA_START, i):
            start = i + len(_CDATA_START)
            if self._fed_length - len(self.rawdata) + start < self._last_cdata_end:
                end = self.rawdata.find(_CDATA_END, start)
                if end < 0:
                    return -1  # wait for the next feed
                self.handle_data(self.rawdata[start:end])
                return end + len(_CDATA_END)
        # A browser ends these at the first ">"; HTMLParser might wait for a missing "]]>".
        if self.rawdata.startswith("<![", i):
            return self.parse_bogus_comment(i)
        return super().parse_html_declaration(i)
