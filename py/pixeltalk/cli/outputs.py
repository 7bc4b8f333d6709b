"""Writes speech to the audio and marks files that a command names."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from pixeltalk.audio.subtitles import Subtitles
from pixeltalk.audio.writers import AUDIO_FORMATS, WriteSamples, encode_audio, get_file_format
from pixeltalk.cli.progress import warn_skipped
from pixeltalk.cli.streams import STDOUT_NAME, get_stdout
from pixeltalk.errors import OptionError
from pixeltalk.speech import Chunk
from pixeltalk.transaction import FileTransaction


def get_audio_format(output: str, formats: tuple[str, ...] = AUDIO_FORMATS) -> str:
    """Validates `output`, the value of -o."""
    if output != "-":
        return get_file_format(output, formats)
    if get_stdout().isatty():
        raise OptionError("standard output is a terminal: redirect it, or name a file with -o")
    return "wav"


@contextmanager
def open_output_directory(path: Path) -> Iterator[FileTransaction]:
    """If the block fails, the directory is left as it was, or absent if it did not exist."""
    new_directories = [parent for parent in (path, *path.parents) if not parent.exists()]
    try:
        path.mkdir(parents=True, exist_ok=True)
        with FileTransaction() as transaction:
            yield transaction
    except BaseException:
        for new_directory in new_directories:
            with suppress(OSError):
                new_directory.rmdir()
        raise


@contextmanager
def open_audio(
    transaction: FileTransaction, output: str, sample_rate: int
) -> Iterator[WriteSamples]:
    destination: AbstractContextManager[BinaryIO]
    if output == "-":
        destination = transaction.open_stream(STDOUT_NAME, lambda: nullcontext(get_stdout().buffer))
    else:
        destination = transaction.open_file(output)
    with destination as file, encode_audio(file, sample_rate, get_audio_format(output)) as write:
        yield write


def write_chunks(
    chunks: Iterable[Chunk], write_samples: WriteSamples, marks: tuple[Subtitles, BinaryIO] | None
) -> None:
    for chunk in chunks:
        warn_skipped(chunk.skipped)
        write_samples(chunk.samples)
        if marks:
            subtitles, file = marks
            file.write(subtitles.add(chunk.words, chunk.visemes, chunk.marks).encode())
    if marks:
        subtitles, file = marks
        file.write(subtitles.close().encode())
