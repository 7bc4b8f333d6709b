"""Parses the CSV file of `say --script`."""

import csv
import io
import ntpath
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, cast

from pixeltalk.cli.inputs import label_line_errors
from pixeltalk.cli.progress import print_warning
from pixeltalk.errors import InputError
from pixeltalk.options import Options

_DELIMITERS = ",;\t|"
_MAX_PREAMBLE_LINE_COUNT = 100  # above the header, such as a title or Excel's "sep=;"
_MAX_ID_BYTES = 200
_STRING_COLUMNS = ("voice", "lang", "vocoder", "format")
_NUMBER_COLUMNS = ("speed", "pitch", "intonation", "silence", "steps", "seed")
_COLUMNS = ("id", "text", *_STRING_COLUMNS, *_NUMBER_COLUMNS)


class ScriptRow(NamedTuple):
    line_number: int  # 1-based, of the row's first line
    id: str
    text: str
    options: Options  # from the non-empty cells


def _normalize_header(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _find_header(text: str) -> tuple[int, str]:
    """Return the line index and the delimiter of the first row that has `id` and `text` cells."""
    for index, line in enumerate(islice(io.StringIO(text), _MAX_PREAMBLE_LINE_COUNT)):
        for delimiter in _DELIMITERS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                if {"id", "text"} <= set(_normalize_header(cells)):
                    return index, delimiter
    raise InputError("the script has no header row with the columns id and text: id,voice,text")


def _read_records(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield (line number, stripped cells) for the header and each non-blank row after it."""
    header_index, delimiter = _find_header(text)
    lines = islice(io.StringIO(text), header_index, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line_number = header_index + 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line_number, cells
            line_number = header_index + reader.line_num + 1
    except csv.Error as error:
        advice = 'enclose the cell in quotes, and write a quote inside it as ""'
        raise InputError(f"line {line_number}: invalid CSV ({error}): {advice}") from error


def _parse_number(name: str, cell: str) -> float:
    """Accepts a decimal comma and U+2212. Integral values are returned as int."""
    try:
        value = float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        raise InputError(f"{name} must be a number, not {cell!r}") from None
    if name == "seed" and re.search(r"[.,]\d{3}", cell):
        raise InputError(f"seed must be an integer without separators, not {cell!r}")
    return int(value) if value.is_integer() else value


def _validate_id(clip_id: str) -> None:
    if not clip_id:
        raise InputError("id is empty")
    if len(clip_id.encode()) > _MAX_ID_BYTES:
        raise InputError(f"id is longer than the limit of {_MAX_ID_BYTES} bytes")
    is_reserved = os.name == "nt" and ntpath.isreserved(f"{clip_id}.wav")
    if is_reserved or re.search(r"[/\\\0-\x1f]", clip_id):
        raise InputError(f"id {clip_id!r} is not a valid file name")


def _parse_row(line_number: int, cells: list[str], header: list[str]) -> ScriptRow | None:
    """Return None, with a warning, for a row without text."""
    if any(cells[len(header) :]):
        raise InputError(
            f"the row has {len(cells)} cells, but the header has {len(header)}: "
            "enclose text that contains the delimiter in quotes"
        )
    values = {name: cell for name, cell in zip(header, cells, strict=False) if cell}
    if "text" not in values:
        if 1 < len(cells) <= header.index("text"):
            raise InputError(f"the row has {len(cells)} cells, and ends before the text column")
        print_warning(f"line {line_number} has no text, so it has no clip")
        return None
    _validate_id(values.get("id", ""))
    options: dict[str, Any] = {name: values[name] for name in _STRING_COLUMNS if name in values}
    for name in _NUMBER_COLUMNS:
        if name in values:
            options[name] = _parse_number(name, values[name])
    return ScriptRow(line_number, values["id"], values["text"], cast("Options", options))


def parse_script(text: str) -> list[ScriptRow]:
    records = _read_records(text)
    header_line_number, header_cells = next(records)
    header = _normalize_header(header_cells)
    while not header[-1]:
        header.pop()
    if duplicate := next((name for name in _COLUMNS if header.count(name) > 1), None):
        raise InputError(f"line {header_line_number}: the header has two {duplicate} columns")
    if unknown_names := [name for name in header if name and name not in _COLUMNS]:
        print_warning(f"ignored columns: {', '.join(map(repr, unknown_names))}")
    rows: dict[str, ScriptRow] = {}
    for line_number, cells in records:
        with label_line_errors(line_number):
            if cells == header_cells or not (row := _parse_row(line_number, cells, header)):
                continue
            # Windows and macOS compare file names without case or normalization form.
            first_row = rows.setdefault(unicodedata.normalize("NFC", row.id).casefold(), row)
            if first_row is not row:
                raise InputError(f"id {row.id!r} duplicates that of line {first_row.line_number}")
    return list(rows.values())
