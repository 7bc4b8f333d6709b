"""FLAC, Ogg and MP3 encoding through libsndfile."""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, BinaryIO

import soundfile

from pixeltalk.kernel.ops import Floats


class _ErrorRecordingFile:
    """Records the first OSError of `file`, since libsndfile's encoders ignore failed writes.

    Offsets are relative to the initial position, so that a preceding ID3 tag is preserved.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._origin = file, file.tell()
        self.error: OSError | None = None

    def write(self, data: bytes) -> int:
        self._call_guarded(self._file.write, data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        offset += self._origin if whence == os.SEEK_SET else 0
        return max(self._call_guarded(self._file.seek, offset, whence) - self._origin, 0)

    def tell(self) -> int:
        return max(self._call_guarded(self._file.tell) - self._origin, 0)

    def _call_guarded(self, method: Callable[..., int], *arguments: object) -> int:
        try:
            return method(*arguments)
        except OSError as error:
            self.error = self.error or error
            return 0


@contextmanager
def open_encoder(
    file: BinaryIO, sample_rate: int, audio_format: str, comments: Mapping[str, str]
) -> Iterator[Callable[[Floats], None]]:
    """Yields a function that encodes mono samples into `file`, and raises any write error.

    `comments` are Vorbis comments, by SoundFile's attribute names.
    """
    output = _ErrorRecordingFile(file)
    # libsndfile calls `output` from C, where a KeyboardInterrupt would be discarded together with
    # the data being written. Signal handlers run only in the main thread.
    with ThreadPoolExecutor(1) as executor:

        def call_libsndfile(function: Callable[[], Any]) -> Any:
            try:
                return executor.submit(function).result()
            except soundfile.LibsndfileError as error:
                message = f"the audio cannot be written as {audio_format}: {error.error_string}"
                raise output.error or OSError(message) from error

        encoder = call_libsndfile(
            lambda: soundfile.SoundFile(output, "w", sample_rate, 1, format=audio_format)
        )

        def write_samples(samples: Floats) -> None:
            call_libsndfile(lambda: encoder.write(samples))
            if output.error:
                raise output.error

        try:
            for name, value in comments.items():
                call_libsndfile(partial(setattr, encoder, name, value))
            yield write_samples
        finally:
            call_libsndfile(encoder.close)
    if output.error:
        raise output.error
