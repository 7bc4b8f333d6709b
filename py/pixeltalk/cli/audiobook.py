"""`say -o BOOK.m4b`: one file with chapter markers."""

from argparse import Namespace
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pixeltalk.audio.ffmpeg import FfmpegError, find_ffmpeg
from pixeltalk.audio.m4b import TimedChapter, convert_cover, encode_m4b
from pixeltalk.audio.writers import WriteSamples
from pixeltalk.cli.chapters import build_book_tags, select_chapters
from pixeltalk.cli.progress import print_warning
from pixeltalk.documents import Document
from pixeltalk.speech import Chunk
from pixeltalk.transaction import FileTransaction, label_os_errors

_LEAD_IN_SECONDS = 0.3  # of silence between a chapter marker and the chapter's first word


class Audiobook:
    def __init__(self, arguments: Namespace, document: Document) -> None:
        """Raises SetupError if ffmpeg is absent."""
        find_ffmpeg()
        self._tags = build_book_tags(arguments, document)
        self._spans = select_chapters(arguments, document)
        self._chapters: list[TimedChapter] = []

    def record_chapter_times(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        """Yield `chunks` unchanged. A chapter without words gets no marker."""
        starts = [span.start for span in self._spans]
        chapter_index, previous_end_time = -1, 0.0
        for chunk in chunks:
            for word in chunk.words:
                index = max(bisect_right(starts, word.start) - 1, 0)
                if index > chapter_index:
                    time = max(word.time - _LEAD_IN_SECONDS, previous_end_time)
                    title, chapter_index = self._spans[index].title, index
                    self._chapters.append(TimedChapter(title, time if self._chapters else 0.0))
                previous_end_time = word.time + word.duration
            yield chunk

    @contextmanager
    def open_audio(
        self, transaction: FileTransaction, output: str, sample_rate: int
    ) -> Iterator[WriteSamples]:
        with transaction.open_file(output) as file:
            # Beside the output, since the system's temporary directory may be held in memory.
            with label_os_errors(output):
                directory = TemporaryDirectory(".part", ".pixeltalk-", Path(output).parent)
            with directory as name:
                tags = self._tags._replace(cover=self._convert_cover(Path(name)))
                with encode_m4b(file, sample_rate, tags, self._chapters, Path(name)) as write:
                    yield write

    def _convert_cover(self, work_directory: Path) -> bytes:
        """Runs before synthesis, so that a corrupt image cannot fail a finished book."""
        try:
            return self._tags.cover and convert_cover(self._tags.cover, work_directory)
        except FfmpegError as error:
            print_warning(f"the cover image is omitted: {error}")
            return b""
