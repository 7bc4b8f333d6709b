"""The codecs for large files. web/library/assets.js decompresses them."""

import gzip
import lzma
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pixeltalk.site.cache import cache_step, hash_bytes

type Compress = Callable[[bytes], bytes]


class Codec(NamedTuple):
    suffix: str
    compress: Compress


def _add_cache(step: str, compress: Compress) -> Compress:
    def compress_cached(content: bytes) -> bytes:
        def build(directory: Path) -> None:
            (directory / "packed").write_bytes(compress(content))

        return (cache_step(step, [hash_bytes(content)], build) / "packed").read_bytes()

    return compress_cached


GZIP = Codec(".gz", _add_cache("gz", partial(gzip.compress, mtime=0)))
QUICK_GZIP = Codec(".gz", partial(gzip.compress, compresslevel=1, mtime=0))
# Code comes out a third smaller than with gzip, and weights no smaller. It is slower both ways.
# The library checks a hash, so the format needs no check of its own.
XZ = Codec(".xz", _add_cache("xz", partial(lzma.compress, check=lzma.CHECK_NONE)))
SUFFIXES = (GZIP.suffix, XZ.suffix)
