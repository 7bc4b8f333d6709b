"""SSML, with offsets into its own source."""

import re
from collections.abc import Iterator

from pixeltalk.documents import prosody
from pixeltalk.documents.document import Document
from pixeltalk.documents.event_builder import EventBuilder, Item
from pixeltalk.documents.ipa import convert_ipa
from pixeltalk.documents.limits import MAX_PHONEME_LENGTH
from pixeltalk.documents.xml_reader import XmlReader
from pixeltalk.errors import InputError, LimitError
from pixeltalk.text.events import DEFAULT_STYLE, Break, Mark, Run, Skipped, Style
from pixeltalk.text.pronounce import parse_arpabet

_UNSPOKEN = frozenset(("desc", "lexicon", "meta", "metadata"))
_ATOMIC = frozenset(("phoneme", "say-as", "sub"))
_TOKENS = frozenset(("token", "w"))
_WORD_END = re.compile(r"[\w.,;:!?…%)\]”]")
_WORD_START = re.compile(r"[\w$£€¥(\[“¿¡]")
_ENTITY = re.compile(r"&#?\w+;")


class SsmlDocument(Document):
    """Parsed eagerly, so that an error is reported before anything is spoken."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._items = _SsmlReader(text).parse_items()

    @property
    def text(self) -> str:
        return self._text

    def _iterate_items(self, start: int) -> Iterator[Item]:
        return iter(self._items)


class _SsmlReader(XmlReader):
    def __init__(self, source: str) -> None:
        super().__init__("the SSML")
        self._source = source
        self._builder = EventBuilder()
        self._styles = [DEFAULT_STYLE]
        self._unspoken_depth = 0  # open elements whose text is not for speaking
        self._atomic_element: tuple[int, str, dict[str, str]] | None = (
            None  # depth, name and attributes
        )
        self._runs: list[Run] = []  # inside that element
        self._tag_start = 0
        self._token_depth = 0
        self._boundary: int | None = None  # offset of a tag since the last run
        self._last_run = Run("", 0, 0)
        self._silent_audio: int | None = None  # offset of an <audio> with no fallback text yet
        self._bytes = b""
        self._byte = self._offset = 0  # one position, in UTF-8 bytes and code points

    def parse_items(self) -> list[Item]:
        xml = self._source.lstrip("\ufeff \t\r\n")
        self._offset = len(self._source) - len(xml)
        if not xml.startswith("<?xml") and "<!DOCTYPE" not in xml:
            xml = f"<speak>{xml}</speak>"  # so that a fragment needs no root
            self._offset -= len("<speak>")
        self._bytes = xml.encode(errors="replace")
        self.read(xml)
        self._builder.end_block()
        return self._builder.take_items()

    def start(self, name: str, attributes: dict[str, str]) -> None:
        style, offset = self._styles[-1], self._get_offset()
        if name == "prosody":
            style = prosody.apply_prosody(style, attributes)
        elif name == "emphasis":
            style = prosody.apply_emphasis(style, attributes)
        elif name == "voice":
            style = style._replace(voice=attributes.get("name", "").strip() or style.voice)
        self._styles.append(style)
        self._unspoken_depth += name in _UNSPOKEN
        if self._unspoken_depth:
            return
        self._mark_boundary(offset)
        self._token_depth += name in _TOKENS
        if name == "audio" and not self._atomic_element:
            self._silent_audio = offset
        if name == "mark":
            self._builder.emit_event(
                Mark(self._require_attribute(name, attributes, "name"), offset)
            )
        elif name == "break":
            self._builder.emit_event(prosody.parse_break(attributes))
        elif name in _ATOMIC and not self._atomic_element:
            self._atomic_element, self._tag_start = (len(self._styles), name, attributes), offset
        else:
            self._emit_boundary(name)

    def text(self, text: str) -> None:
        if self._unspoken_depth:
            return
        source, start = self._source, self._get_offset()
        end = start + len(text)
        if source.startswith("\r\n", start):
            end = start + 2
        elif len(text) <= 2 and (entity := _ENTITY.match(source, start)):
            end = entity.end()
        run = Run(text, start, end, self._styles[-1])
        if self._atomic_element:
            self._runs.append(run)
        else:
            self._emit_run(run)

    def end(self, name: str) -> None:
        if self._atomic_element and self._atomic_element[0] == len(self._styles):
            self._emit_run(self._build_atomic_run(*self._atomic_element[1:], self._styles[-1]))
            self._atomic_element, self._runs = None, []
        elif not self._unspoken_depth:
            self._emit_boundary(name)
        if not self._unspoken_depth:
            self._token_depth -= name in _TOKENS
            self._mark_boundary(self._get_offset())
            if name == "audio" and (start := self._silent_audio) is not None:
                end = self._source.find(">", start) + 1
                self._builder.emit_skipped(Skipped(self._source[start:end], start, end))
                self._silent_audio = None
        self._unspoken_depth -= name in _UNSPOKEN
        self._styles.pop()

    def _mark_boundary(self, offset: int) -> None:
        """Record a tag. It ends a word, except inside <token> or <w> (SSML 1.1, section 1.2)."""
        if not (self._token_depth or self._atomic_element) and self._boundary is None:
            self._boundary = offset

    def _emit_run(self, run: Run) -> None:
        offset, self._boundary = self._boundary, None
        previous, self._last_run = self._last_run.text[-1:], run
        if offset is not None and _WORD_END.match(previous) and _WORD_START.match(run.text):
            self._builder.emit_run(Run(" ", offset, offset, run.style))
        if run.text.strip():
            self._silent_audio = None
        self._builder.emit_run(run)

    def _emit_boundary(self, name: str) -> None:
        if name == "p":
            self._builder.end_block()
        elif name == "s" and self._builder.text_prefix:
            self._builder.emit_event(Break(0.0))

    def _build_atomic_run(self, name: str, attributes: dict[str, str], style: Style) -> Run:
        runs = self._runs or [Run("", self._tag_start, self._get_offset())]
        run = Run("".join(each.text for each in runs), runs[0].start, runs[-1].end, style)
        if name == "sub":
            alias = self._require_attribute(name, attributes, "alias")
            # A run as long as its source would be taken to map to it letter by letter.
            return run._replace(text=alias + " " * (len(alias) == run.end - run.start))
        if name == "say-as":
            kind = self._require_attribute(name, attributes, "interpret-as")
            detail = attributes.get("format")
            return run._replace(say_as=f"{kind}:{detail}" if detail else kind)
        written = self._require_attribute(name, attributes, "ph")
        if len(written) > MAX_PHONEME_LENGTH:
            raise LimitError(f"a ph is longer than the limit of {MAX_PHONEME_LENGTH:,} characters")
        alphabet = attributes.get("alphabet", "ipa").lower()
        if alphabet == "ipa":
            phones = convert_ipa(written)
        elif "arpa" in alphabet or "cmu" in alphabet:
            phones = parse_arpabet(written)
        else:
            raise InputError(f"phoneme alphabet {alphabet[:40]!r} is neither ipa nor x-arpabet")
        text = run.text if run.text.strip() else "".join(phone.rstrip("012") for phone in phones)
        return run._replace(text=text, phones=phones or None)

    def _require_attribute(self, element: str, attributes: dict[str, str], name: str) -> str:
        if name not in attributes:
            self.raise_error(f"has a <{element}> with no {name}")
        return attributes[name]

    def _get_offset(self) -> int:
        """Return the parser's position, in code points."""
        index = self.byte_index
        self._offset += len(self._bytes[self._byte : index].decode())
        self._byte = index
        return self._offset
