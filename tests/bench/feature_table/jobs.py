"""The timed jobs, independent of the interface."""

import re
import zipfile
from pathlib import Path
from typing import NamedTuple

import pixeltalk

WORDS = "Welcome yellow harbour quickly seven window garden nobody travel morning".split()
CHUNK_LENGTH = 4  # characters, about a language model's token
_CHAPTER_PASSAGES, _BOOK_PASSAGES = 20, 200
WARM_UP = "Shall we begin? It is 5 past 10, and Zorblax has read the minutes."


class Job(NamedTuple):
    action: str  # load, say, speak, stream, open or export; "say" is short enough to listen to
    source: Path | None = None
    kind: str = "wav"
    vocoder: str = ""  # empty for the model's default
    load_count: int = 1


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


class Corpus:
    """Slices and repeats the two books into files of each size."""

    def __init__(self, text, epub, directory, ten_books):
        self._text, self._epub = text.read_text("utf-8-sig"), epub
        self._directory, self.ten_books = directory, ten_books

    def _write_text(self, name, text):
        path = self._directory / f"{name}.txt"
        path.write_text(text, "utf-8")
        return path

    def write_words(self, count):
        return self._write_text(f"{count}-words", " ".join(WORDS[:count]))

    def write_sentences(self, count):
        prose = " ".join(self._text[len(self._text) // 2 :].split())
        matches = re.findall(r"(?<=\. )[A-Z][^.!?“”\"]{70,110}\.", prose)
        return self._write_text(f"{count}-sentences", " ".join(matches[:count]))

    def write_passages(self, count):
        """Up to a chapter is taken from the middle of the book, to skip its front matter."""
        length = len(self._text) * count // _BOOK_PASSAGES
        start = (
            self._text.index("\n", len(self._text) // 2) + 1 if count <= _CHAPTER_PASSAGES else 0
        )
        return self._write_text(f"{count}-passages", (self._text * 10)[start : start + length])

    def write_epub(self, scale):
        """Repeat the spine's documents `scale` times."""
        path = self._directory / f"{scale}-books.epub"
        with zipfile.ZipFile(self._epub) as source, zipfile.ZipFile(path, "w") as target:
            for member in source.infolist():
                content = source.read(member)
                if member.filename.endswith(".opf"):
                    prefix = "".join(member.filename.rpartition("/")[:2])
                    content = _repeat_spine(content.decode(), prefix, source, target, scale)
                target.writestr(member, content)
        return path


def _repeat_spine(package, prefix, source, target, scale):
    items = references = ""
    for copy in range(1, scale):
        for name in re.findall(r'<itemref [^>]*?idref="([^"]+)"', package):
            item = re.search(rf'<item (?:[^>]* )?id="{re.escape(name)}"[^>]*>', package)[0]
            href = re.search('href="([^"]+)"', item)[1]
            copy_href = f"{href}.{copy}.xhtml"
            target.writestr(prefix + copy_href, source.read(prefix + href), zipfile.ZIP_DEFLATED)
            items += (
                f'<item id="{name}-{copy}" href="{copy_href}" media-type="application/xhtml+xml"/>'
            )
            references += f'<itemref idref="{name}-{copy}"/>'
    package = package.replace("</manifest>", items + "</manifest>")
    return package.replace("</spine>", references + "</spine>")


def _create_book_job(corpus, scale):
    return (
        Job("speak", corpus.write_passages(_BOOK_PASSAGES * scale))
        if scale == 1 or corpus.ten_books
        else None
    )


def _create_epub_job(corpus, scale):
    return Job("speak", corpus.write_epub(scale)) if scale == 1 or corpus.ten_books else None


def _create_export_row(kind):
    title = f"A passage exported as {kind.upper()}"
    return title, lambda corpus, scale: Job("export", corpus.write_passages(scale), kind)


def _create_vocoder_row(name):
    title = f"A passage through {name.upper()}"
    return title, lambda corpus, scale: Job("speak", corpus.write_passages(scale), vocoder=name)


# Each row's title, and its job as a function of (corpus, scale).
ROWS = {
    "load": (
        "Loading the model, once and ten times",
        lambda _, scale: Job("load", load_count=scale),
    ),
    "word": ("A word", lambda corpus, scale: Job("say", corpus.write_words(scale))),
    "sentence": ("A sentence", lambda corpus, scale: Job("say", corpus.write_sentences(scale))),
    **{name: _create_vocoder_row(name) for name in pixeltalk.load().abilities.vocoders},
    "stream": (
        f"A passage streamed, {CHUNK_LENGTH} characters at a time",
        lambda corpus, scale: Job("stream", corpus.write_passages(scale)),
    ),
    "chapter": (
        "A chapter",
        lambda corpus, scale: Job("speak", corpus.write_passages(_CHAPTER_PASSAGES * scale)),
    ),
    "book": ("A book", _create_book_job),
    "open": (
        "An EPUB, opened and read to words",
        lambda corpus, scale: Job("open", corpus.write_epub(scale)),
    ),
    "epub": ("An EPUB, spoken", _create_epub_job),
    **{kind: _create_export_row(kind) for kind in ("wav", "flac", "ogg", "mp3", "vtt", "json")},
}
