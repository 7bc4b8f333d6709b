"""Reads a command's text and lexicon."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pixeltalk.cli.collisions import list_model_files
from pixeltalk.cli.streams import STDIN_NAME, get_stdin
from pixeltalk.documents import MAX_FILE_BYTES, Document, decode, open_document, parse
from pixeltalk.errors import InputError, LimitError, OptionError
from pixeltalk.options import get_primary_language
from pixeltalk.text.pronounce import Lexicon
from pixeltalk.transaction import label_os_errors


def _get_language(arguments: Namespace) -> str:
    return get_primary_language(arguments.lang or "en").lower()


def read_bytes(path: str) -> bytes:
    with (
        label_os_errors(STDIN_NAME if path == "-" else path),
        get_stdin().buffer if path == "-" else Path(path).open("rb") as file,
    ):
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise LimitError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return content


def _get_text_path(arguments: Namespace) -> str | None:
    """Return None if TEXT is given, and "-" for standard input, which is the default."""
    path: str | None = arguments.file
    if arguments.text is not None:
        if path is not None:
            raise InputError("give either TEXT or -f FILE, not both")
        return None
    if path is None and get_stdin().isatty():
        raise InputError("there is no text: give TEXT or -f FILE")
    return path or "-"


def read_text(path: str, arguments: Namespace) -> str:
    return decode(read_bytes(path), _get_language(arguments))


def list_input_paths(arguments: Namespace) -> list[str | Path | None]:
    text_path = arguments.script or _get_text_path(arguments)
    return [text_path, arguments.lexicon, *list_model_files(arguments.model)]


def read_lines(arguments: Namespace) -> list[tuple[int, str]]:
    """Return (1-based line number, text) for each non-blank line."""
    path = _get_text_path(arguments)
    text = arguments.text if path is None else read_text(path, arguments)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


@contextmanager
def label_line_errors(number: int) -> Iterator[None]:
    try:
        yield
    except (InputError, OptionError) as error:
        raise InputError(f"line {number}: {error}") from error


def read_document(arguments: Namespace) -> Document:
    path = _get_text_path(arguments)
    if path is None:
        return parse(arguments.text, arguments.format, arguments.content)
    name, lang = "" if path == "-" else path, _get_language(arguments)
    return open_document(read_bytes(path), name, arguments.format, lang, arguments.content)


def read_lexicon(arguments: Namespace) -> Lexicon | None:
    if arguments.lexicon is None:
        return None
    try:
        return Lexicon.parse(decode(arguments.lexicon.read_bytes(), _get_language(arguments)))
    except InputError as error:
        raise InputError(f"{arguments.lexicon}: {error}") from error
