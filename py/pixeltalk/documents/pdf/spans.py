"""Interprets content streams to positioned text (ISO 32000-2, section 9.4).

pypdf parses objects and decodes fonts. Its own text extraction omits the width of each string,
which column detection needs.
"""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pypdf import PageObject
from pypdf.generic import ContentStream, DictionaryObject
from pypdf.generic._font import Font

from pixeltalk.documents.limits import MAX_PDF_EXPANSION, MAX_PDF_PAGE_BYTES, check_size
from pixeltalk.errors import LimitError

type Matrix = tuple[float, ...]

_IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
_MAX_FORM_DEPTH = 16
_STREAM_OVERHEAD_BYTES = 100  # charged per invocation, so that empty forms count too
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|-medi$|cmbx|sfbx|cmb10", re.IGNORECASE)
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufdd0-\ufdef\ufffe\uffff]")
_REPLACEMENTS = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys((0xF0B7, 0xF0A7, 0xF0D8, 0xF0FC, 0xF076), "•"),  # Symbol and Wingdings
    **dict.fromkeys(map(ord, "\t\n\v\f\r\xa0"), " "),
    **dict.fromkeys((0x200B, 0xFEFF), ""),
}
_STATE_FIELDS = {b"Tc": "character_spacing", b"Tw": "word_spacing", b"TL": "leading", b"Ts": "rise"}


class Span(NamedTuple):
    """Coordinates are in points, rotated so that the text runs rightwards and `y` downwards."""

    text: str
    left: float
    right: float
    y: float  # of the baseline
    size: float
    is_bold: bool
    angle: int  # of the baseline in the page, in degrees
    is_pagination: bool  # tagged as a header, footer or watermark


@dataclass(slots=True)
class _GraphicsState:
    matrix: Matrix = _IDENTITY
    font: Font | None = None
    is_bold: bool = False
    size: float = 12
    scale: float = 1
    character_spacing: float = 0
    word_spacing: float = 0
    leading: float = 0
    rise: float = 0


def rotate_point(x: float, y: float, angle: int) -> tuple[float, float]:
    """Convert page coordinates to those of a `Span` at `angle`."""
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, x * sine - y * cosine


def _multiply_matrices(first: Matrix, second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    x, y = e * g + f * i + k, e * h + f * j + m
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, x, y


def _get_dictionary(parent: Any, key: Any) -> Any:
    value = parent.get(key)
    value = None if value is None else value.get_object()
    return value if isinstance(value, DictionaryObject) else DictionaryObject()


class SpanExtractor:
    """Shares fonts and a parsing budget among the pages of a file of `file_size` bytes."""

    def __init__(self, file_size: int) -> None:
        self._remaining_bytes = MAX_PDF_PAGE_BYTES + MAX_PDF_EXPANSION * file_size
        self._fonts: dict[int, tuple[Any, Font]] = {}  # the resource keeps its id() unique
        self._spans: list[Span] = []
        self._page_bytes = 0
        self.has_graphics = False  # whether the last page draws an image or a curve

    def extract_spans(self, page: PageObject) -> list[Span]:
        self._spans, self._page_bytes, self.has_graphics = [], 0, False
        if (content := page.get_contents()) is not None:
            self._interpret(content, _get_dictionary(page, "/Resources"), _GraphicsState(), [], ())
        return self._spans

    def _charge_bytes(self, size: int) -> None:
        self._page_bytes += size + _STREAM_OVERHEAD_BYTES
        self._remaining_bytes -= size + _STREAM_OVERHEAD_BYTES
        check_size("the inflated content of a PDF page", self._page_bytes, MAX_PDF_PAGE_BYTES)
        if self._remaining_bytes < 0:
            raise LimitError(
                f"the PDF's content inflates past the limit of {MAX_PDF_EXPANSION} times its size"
            )

    def _load_font(self, resource: Any) -> Font | None:
        if resource and id(resource) not in self._fonts:
            self._fonts[id(resource)] = resource, Font.from_font_resource(resource)
        return self._fonts[id(resource)][1] if resource else None

    def _interpret(
        self,
        content: ContentStream,
        resources: Any,
        state: _GraphicsState,
        tags: list[bool],
        form_ids: tuple[int, ...],
    ) -> None:
        """`tags` has `is_pagination` for each open marked-content sequence."""
        self._charge_bytes(len(content.get_data()))
        content.forced_encoding = "bytes"
        stack: list[_GraphicsState] = []
        text_matrix = line_matrix = _IDENTITY
        operation: tuple[Any, bytes]
        for operation in content.operations:
            operands, operator = operation
            match operator, operands:
                case b"q", _:
                    stack.append(replace(state))
                case b"Q", _ if stack:
                    state = stack.pop()
                case b"cm", [_, _, _, _, _, _]:
                    state.matrix = _multiply_matrices(tuple(map(float, operands)), state.matrix)
                case b"BT", _:
                    text_matrix = line_matrix = _IDENTITY
                case b"Tm", [_, _, _, _, _, _]:
                    text_matrix = line_matrix = tuple(map(float, operands))
                case b"Td" | b"TD", [x, y]:
                    state.leading = -y if operator == b"TD" else state.leading
                    text_matrix = line_matrix = _multiply_matrices((1, 0, 0, 1, x, y), line_matrix)
                case b"Tf", [name, size]:
                    fonts = _get_dictionary(resources, "/Font")
                    state.font = font = self._load_font(_get_dictionary(fonts, name))
                    state.size = float(size)
                    state.is_bold = bool(font and _BOLD_NAME.search(font.name))
                case b"Tz", [percent]:
                    state.scale = percent / 100
                case b"Tc" | b"Tw" | b"TL" | b"Ts", [value]:
                    setattr(state, _STATE_FIELDS[operator], float(value))
                case b"T*" | b"'" | b'"' | b"Tj" | b"TJ", _:
                    if operator == b'"' and len(operands) == 3:
                        state.word_spacing, state.character_spacing = map(float, operands[:2])
                    if operator not in (b"Tj", b"TJ"):
                        translation = (1, 0, 0, 1, 0, -state.leading)
                        text_matrix = line_matrix = _multiply_matrices(translation, line_matrix)
                    for items in operands[-1:]:
                        items = items if isinstance(items, list) else [items]
                        text_matrix = self._show_text(items, state, text_matrix, any(tags[-1:]))
                case b"BMC" | b"BDC", [_, *_]:
                    properties = operands[-1] if isinstance(operands[-1], dict) else {}
                    tags.append(any(tags[-1:]) or properties.get("/Type") == "/Pagination")
                case b"EMC", _ if tags:
                    tags.pop()
                case b"Do", [name]:
                    form = _get_dictionary(_get_dictionary(resources, "/XObject"), name)
                    self._draw_xobject(form, resources, state, tags[-1:], form_ids)
                case b"INLINE IMAGE" | b"c", _:
                    self.has_graphics = True

    def _draw_xobject(
        self,
        form: Any,
        resources: Any,
        state: _GraphicsState,
        tags: list[bool],
        form_ids: tuple[int, ...],
    ) -> None:
        if form.get("/Subtype") != "/Form":
            self.has_graphics = True
        elif id(form) not in form_ids and len(form_ids) < _MAX_FORM_DEPTH:
            if b"BT" not in (data := form.get_data()) and b"Do" not in data:
                self._charge_bytes(len(data) // 100)  # a search is cheaper than parsing
                self.has_graphics = True
                return
            matrix = tuple(map(float, form["/Matrix"])) if "/Matrix" in form else _IDENTITY
            self._interpret(
                ContentStream(form, None),
                _get_dictionary(form, "/Resources") or resources,
                replace(state, matrix=_multiply_matrices(matrix, state.matrix)),
                tags,
                (*form_ids, id(form)),
            )

    def _show_text(
        self, items: list[Any], state: _GraphicsState, text_matrix: Matrix, is_pagination: bool
    ) -> Matrix:
        """Append a span for each string in `items`, and return the advanced `text_matrix`."""
        font = state.font or Font.from_core_font_name()
        a, b, c, d, e, f = _multiply_matrices(text_matrix, state.matrix)
        unit = math.copysign(math.hypot(a, b), state.size)
        size = abs(state.size) * math.hypot(c, d)
        if font.sub_type == "Type3" and size < 3:  # its glyph space has an arbitrary scale
            size = abs(unit * state.size) * max(font.character_widths.values()) / 1000 or size
        angle = round(math.degrees(math.atan2(b * unit, a * unit)) / 15) * 15 % 360
        x, y = rotate_point(e + c * state.rise, f + d * state.rise, angle)
        offset = 0.0
        for item in items:
            if isinstance(item, int | float):
                offset -= item * state.size * state.scale / 1000
            elif isinstance(item, bytes):
                codes = font.decode(item)
                left = x + offset * unit
                offset += 0.001 * font.get_advance(
                    codes,
                    font_size=state.size,
                    character_spacing=state.character_spacing,
                    word_spacing=state.word_spacing,
                    horizontal_scaling=state.scale,
                )
                text = "".join(font.get_unicode_characters(codes)).translate(_REPLACEMENTS)
                text, right = _UNMAPPED.sub("\ufffd", text), x + offset * unit
                if text and size > 0 and math.isfinite(left + right + y + size):
                    self._spans.append(
                        Span(text, left, right, y, size, state.is_bold, angle, is_pagination)
                    )
        return _multiply_matrices((1, 0, 0, 1, offset, 0), text_matrix)
