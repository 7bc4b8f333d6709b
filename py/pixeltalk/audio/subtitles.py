"""Marks as WebVTT, SubRip or JSON, serialized incrementally during synthesis."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from pixeltalk.documents import Document, parse
from pixeltalk.documents.written_text import WrittenTextReader
from pixeltalk.errors import OptionError
from pixeltalk.speech import NamedMark, VisemeMark, WordMark, serialize_mark

SUBTITLE_FORMATS = ("json", "vtt", "srt")
_MAX_LINE_LENGTH = 42  # characters; a cue has at most two lines
_MAX_CUE_SECONDS = 7.0  # seconds
_MIN_PAUSE_SECONDS = 0.25  # a pause of this length ends a cue
_CUE_PADDING_SECONDS = 0.3  # added after the last word, unless the next cue starts earlier
_ESTIMATE_NOTE = "NOTE These times are estimates.\n\n"  # SubRip has no comment syntax

_MAX_GAP_LENGTH = 40  # characters; longer unspoken text between two words is omitted

_UNPRINTABLE = re.compile(r"(?!\s)[\0-\x1f\x7f-\x9f\ud800-\udfff]")
# Punctuation that stays with the previous word at a cue boundary. French puts a space before some.
_TRAILING_PUNCTUATION = re.compile(
    r"[^\n]*(?=\n)|[^\s“‘„(¿¡「『（«]*(?:\s+[;:!?»…—–.]+(?![^\s»,.]))*"
)


class _Segment(NamedTuple):
    """The source text of one or more spoken words."""

    text: str
    end: int
    time: float
    end_time: float


def _format_timestamp(seconds: float, decimal_mark: str) -> str:
    minutes, ms = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{ms // 1000:02}{decimal_mark}{ms % 1000:03}"


def _wrap_cue_text(text: str) -> str:
    spaces = [index for index, character in enumerate(text) if character == " "]
    if len(text) <= _MAX_LINE_LENGTH or not spaces:
        return text
    split_index = min(spaces, key=lambda index: abs(index - len(text) / 2))
    return f"{text[:split_index]}\n{text[split_index + 1 :]}"


class Subtitles:
    """The file is the concatenated results of `add` and `close`. Offsets index `source`."""

    def __init__(self, subtitle_format: str, source: str | Document) -> None:
        if subtitle_format not in SUBTITLE_FORMATS:
            raise OptionError(
                f"subtitles must be one of {', '.join(SUBTITLE_FORMATS)}; got {subtitle_format!r}"
            )
        self._format = subtitle_format
        self._document = parse(source) if isinstance(source, str) else source
        self._reader: WrittenTextReader | None = None  # starts at the first word's block
        self._header = {"vtt": "WEBVTT\n\n", "srt": "", "json": '{"visemes": ['}[subtitle_format]
        self._segments: list[_Segment] = []
        self._entry_count = 0
        self._estimated = False
        # Visemes are 80% of the JSON, so they are streamed. The other arrays are buffered.
        self._deferred_json: dict[str, list[str]] = {"words": [], "marks": []}

    def add(
        self,
        words: Iterable[WordMark],
        visemes: Iterable[VisemeMark] = (),
        marks: Iterable[NamedMark] = (),
    ) -> str:
        header, self._header = self._header, ""
        if self._format != "json":
            return header + "".join(map(self._add_word, words))
        for name, items in (("words", words), ("marks", marks)):
            if lines := _format_json_lines(items):
                self._deferred_json[name].append(lines)
        lines = _format_json_lines(visemes)
        self._entry_count += bool(lines)
        return header + ("," if lines and self._entry_count > 1 else "") + lines

    def close(self) -> str:
        header = self.add(())
        if self._format != "json":
            suffix = _get_suffix(self._reader.read_block()) if self._reader else ""
            return header + self._flush_cue(float("inf"), suffix)
        deferred = (
            f'\n], "{name}": [{",".join(lines)}' for name, lines in self._deferred_json.items()
        )
        return header + "".join(deferred) + "\n]}\n"

    def _add_word(self, word: WordMark) -> str:
        self._estimated |= word.estimated
        self._reader = self._reader or WrittenTextReader(self._document, word.start)
        gap, text = self._reader.read_until(word.start), self._reader.read_until(word.end)
        end_time, cue = word.time + word.duration, ""
        if not self._segments:
            gap = _get_prefix(gap)
        else:
            first, last = self._segments[0], self._segments[-1]
            if word.start < last.end or not text.strip():
                end = max(last.end, word.end)
                self._segments[-1] = _Segment(last.text + gap + text, end, last.time, end_time)
                return ""
            suffix, gap = _split_gap(gap)
            length = sum(len(segment.text) for segment in self._segments) + len(suffix + gap + text)
            if (
                word.time - last.end_time >= _MIN_PAUSE_SECONDS
                or end_time - first.time > _MAX_CUE_SECONDS
                or length > 2 * _MAX_LINE_LENGTH - 6
            ):
                cue = self._flush_cue(word.time, suffix)
            else:
                gap = suffix + gap
        self._segments.append(_Segment(gap + text, word.end, word.time, end_time))
        return cue

    def _flush_cue(self, next_time: float, suffix: str) -> str:
        segments, self._segments = self._segments, []
        if not segments:
            return ""
        self._entry_count += 1
        text = _UNPRINTABLE.sub("", "".join(segment.text for segment in segments) + suffix)
        text = _wrap_cue_text(" ".join(text.split()).replace(" , ", ", "))
        times = segments[0].time, min(segments[-1].end_time + _CUE_PADDING_SECONDS, next_time)
        decimal_mark = "." if self._format == "vtt" else ","
        span = " --> ".join(_format_timestamp(time, decimal_mark) for time in times)
        if self._format == "vtt":
            text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            note = _ESTIMATE_NOTE if self._estimated and self._entry_count == 1 else ""
            return f"{note}{span}\n{text}\n\n"
        # SubRip has no escapes, and players interpret <tags> and {\codes}: use homoglyphs.
        return f"{self._entry_count}\n{span}\n{text.translate(str.maketrans('<>{}', '‹›❴❵'))}\n\n"


def _split_gap(gap: str) -> tuple[str, str]:
    """Split the text between two words into the first's suffix and the second's prefix."""
    if len(gap) > _MAX_GAP_LENGTH:
        gap = f"{_get_suffix(gap)}\n{_get_prefix(gap)}"
    match = _TRAILING_PUNCTUATION.match(gap)
    assert match
    return match[0], gap[match.end() :]


def _get_suffix(text: str) -> str:
    """Return the punctuation that starts `text`, up to its first word or block boundary."""
    head = text[: _MAX_GAP_LENGTH // 2].partition("\n")[0]
    return re.sub(r"(?:\s\S*?)?\w.*", "", head, count=1)


def _get_prefix(text: str) -> str:
    """Return the punctuation that ends `text`, after its last word or block boundary."""
    return _get_suffix(text[::-1])[::-1]


def _format_json_lines(marks: Iterable[WordMark | VisemeMark | NamedMark]) -> str:
    return ",".join("\n" + json.dumps(serialize_mark(mark)) for mark in marks)
