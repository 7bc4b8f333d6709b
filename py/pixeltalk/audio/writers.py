"""Incremental writers of audio files."""

import os
import struct
import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from pixeltalk.audio.tags import Tags, build_id3_tag, build_vorbis_comments
from pixeltalk.errors import LimitError, OptionError
from pixeltalk.files import write_atomically
from pixeltalk.kernel.ops import Floats
from pixeltalk.transaction import FilePath

AUDIO_FORMATS = ("wav", "flac", "ogg", "mp3")
_MAX_WAV_BYTES = 2**32 - 37  # RIFF's 32-bit size also counts 36 bytes of the header
_BLOCK_LENGTH = 2**16  # samples; conversion copies a block, and Vorbis allocates it on the stack

type WriteSamples = Callable[[Floats], None]  # mono float32 [sample_count], in [-1, 1]


def get_file_format(path: FilePath, formats: tuple[str, ...]) -> str:
    """Return the lowercase extension of `path`, which must be one of `formats`."""
    extension = Path(path).suffix.lower().lstrip(".")
    if extension not in formats:
        raise OptionError(f"path {str(path)!r} must end in one of .{', .'.join(formats)}")
    return extension


@contextmanager
def _open_wav_encoder(file: BinaryIO, sample_rate: int, id3_tag: bytes) -> Iterator[WriteSamples]:
    id3_chunk = id3_tag and b"id3 " + struct.pack("<I", len(id3_tag)) + id3_tag
    id3_chunk += bytes(len(id3_chunk) % 2)
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, sample_rate, 0, "NONE", ""))

        def write_block(samples: Floats) -> None:
            if 2 * (wav.tell() + len(samples)) + len(id3_chunk) > _MAX_WAV_BYTES:
                raise LimitError("the speech is too long for WAV's 4 GB: use .flac, .ogg or .mp3")
            scaled = np.nan_to_num(np.clip(samples, -1, 1, dtype=np.float64)) * 32767
            wav.writeframesraw(np.floor(scaled + 0.5).astype(np.int16).tobytes())

        yield write_block
    if id3_chunk:
        riff_size = file.seek(0, os.SEEK_END) + file.write(id3_chunk) - 8
        file.seek(4)
        file.write(struct.pack("<I", riff_size))


@contextmanager
def encode_audio(
    file: BinaryIO, sample_rate: int, audio_format: str, tags: Tags | None = None
) -> Iterator[WriteSamples]:
    """`file` must be seekable. `audio_format` is one of `AUDIO_FORMATS`; WAV is 16-bit PCM."""
    if audio_format == "wav":
        encoder = _open_wav_encoder(file, sample_rate, build_id3_tag(tags) if tags else b"")
    else:
        from pixeltalk.audio.compressed import open_encoder

        comments = {}
        if tags and audio_format == "mp3":  # libsndfile's own ID3 tags are Latin-1 only
            file.write(build_id3_tag(tags))
        elif tags:
            comments = build_vorbis_comments(tags)
        encoder = open_encoder(file, sample_rate, audio_format, comments)
    with encoder as write_block:

        def write_samples(samples: Floats) -> None:
            for start in range(0, len(samples), _BLOCK_LENGTH):
                write_block(samples[start : start + _BLOCK_LENGTH])

        yield write_samples


@contextmanager
def open_audio_writer(path: FilePath, sample_rate: int) -> Iterator[WriteSamples]:
    """Write `path` atomically, in the format that its extension selects."""
    audio_format = get_file_format(path, AUDIO_FORMATS)
    with write_atomically(path) as file, encode_audio(file, sample_rate, audio_format) as write:
        yield write
