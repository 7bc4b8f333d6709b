"""Parses CMUdict, and selects the words held out from G2P training."""

import re
import zlib
from pathlib import Path

from pixeltalk.text.words import Phones

type Pronunciations = dict[str, list[Phones]]

_ENDINGS = re.compile(r"(?<=...)(?:'s?|s|ed|ing|er|est|ly|ness|ment|able|ful|less|[eiy])+$")


def read_cmudict(path: Path) -> Pronunciations:
    words: Pronunciations = {}
    for line in path.read_text("ascii").splitlines():
        word, *phones = line.partition("#")[0].split()
        words.setdefault(word.partition("(")[0], []).append(tuple(phones))
    return words


def get_stem(word: str) -> str:
    """Return one stem for "hop", "hopes", "hopping" and "hopelessly"; it over-merges by design."""
    return re.sub(r"(.)\1$", r"\1", _ENDINGS.sub("", word))


def is_held_out(word: str) -> bool:
    """Select one stem in 25, so that no test word shares a stem with a training word."""
    return zlib.crc32(get_stem(word).encode()) % 25 == 0
