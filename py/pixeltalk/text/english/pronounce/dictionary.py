"""The packed dictionary, which is searched in place so that loading needs no parsing.

Entries are sorted and split into blocks. The file is Latin-1 in four sections, with a line for each
block: first words, words, phones and word classes. Within a block, words and phones are front
coded: one character for the length of the prefix shared with the previous entry, then the suffix.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from pixeltalk.resources import MODELS_DIRECTORY
from pixeltalk.text.english.pronounce.arpabet import PHONES
from pixeltalk.text.words import Phones

DATA_DIRECTORY = MODELS_DIRECTORY / "english"
NO_CLASS = "-"
_BLOCK_SIZE = 32
_LENGTH_OFFSET = 128  # added to a prefix length, to distinguish it from letters and phones
_CODED_ITEM = re.compile("[\x80-\xff][^\x80-\xff]*")
_PHONES = {chr(code): phone for code, phone in enumerate(PHONES, ord("0"))}


class Entry(NamedTuple):
    phones: Phones
    word_class: str = NO_CLASS  # one character; only common words have a class

    @property
    def is_common(self) -> bool:
        return self.word_class != NO_CLASS


def _front_code(items: list[str]) -> str:
    coded = ""
    for previous, item in pairwise(["", *items]):
        shared = max(n for n in range(len(item) + 1) if previous.startswith(item[:n]))
        coded += chr(_LENGTH_OFFSET + shared) + item[shared:]
    return coded


def pack_dictionary(entries: Mapping[str, Entry]) -> bytes:
    codes = {phone: code for code, phone in _PHONES.items()}
    words = sorted(entries)
    blocks = [words[start : start + _BLOCK_SIZE] for start in range(0, len(words), _BLOCK_SIZE)]
    phones = [["".join(map(codes.__getitem__, entries[w].phones)) for w in b] for b in blocks]
    classes = ["".join(entries[word].word_class for word in block) for block in blocks]
    heads = [block[0] for block in blocks]
    lines = [*heads, *map(_front_code, blocks), *map(_front_code, phones), *classes]
    return "\n".join(lines).encode("latin-1")


class Dictionary:
    def __init__(self, packed: bytes) -> None:
        lines = packed.decode("latin-1").split("\n")
        count = len(lines) // 4
        self._heads, self._words, self._phones, self._classes = (
            lines[start : start + count] for start in range(0, len(lines), count)
        )

    def get(self, word: str) -> Entry | None:
        block = max(bisect_right(self._heads, word) - 1, 0)
        shared, rest = chr(_LENGTH_OFFSET), word  # `word`, front coded against the current entry
        for index, coded in enumerate(_CODED_ITEM.findall(self._words[block])):
            if coded[0] > shared:  # it shares the previous entry's mismatch with `word`
                continue
            letters = coded[1:]
            if coded[0] < shared or letters > rest:
                return None
            if letters == rest:
                return self._decode_entry(block, index)
            for letter in letters:
                if letter != rest[0]:
                    break
                shared, rest = chr(ord(shared) + 1), rest[1:]
        return None

    def _decode_entry(self, block: int, index: int) -> Entry:
        """Decode an entry, walking back through entries with decreasing prefix lengths."""
        codes, missing = "", "\xff"
        for coded in _CODED_ITEM.findall(self._phones[block])[index::-1]:
            if coded < missing:
                codes, missing = coded[1 : 1 + ord(missing) - ord(coded[0])] + codes, coded[0]
        return Entry(tuple(map(_PHONES.__getitem__, codes)), self._classes[block][index])


@cache
def load_dictionary() -> Dictionary:
    return Dictionary((DATA_DIRECTORY / "dictionary.bin").read_bytes())
