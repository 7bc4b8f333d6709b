"""The characters that a model supports, and their ids."""

import sys
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pixeltalk.errors import ModelError
from pixeltalk.kernel.ops import Floats
from pixeltalk.model_store.json_values import Json
from pixeltalk.text.characters import is_accent, normalize_character, strip_accents

INDEXER_FILE = "onnx/unicode_indexer.json"
_UNKNOWN = -1
# Version 2 lacks this one Hangul final. At the end of a syllable it sounds as the other.
_HOMOPHONES = {"\u11b3": "\u11af"}


def create_length_masks(lengths: Sequence[int]) -> Floats:
    """Return [batch, 1, max(lengths)], with 1 at each row's positions and 0 at its padding."""
    return (np.arange(max(lengths)) < np.array(lengths)[:, None, None]).astype(np.float32)


class Alphabet:
    def __init__(self, indexer: bytes) -> None:
        ids = Json.parse(indexer, INDEXER_FILE).get_raw_items(sys.maxunicode + 1)
        max_id = len(ids) - 1
        self._ids = {
            chr(code): Json(id_, INDEXER_FILE, f"the id of U+{code:04X}").get_integer(0, max_id)
            for code, id_ in enumerate(ids)
            if id_ != _UNKNOWN
        }
        self.find_supported_form = lru_cache(maxsize=4096)(self._find_supported_form)

    def _find_supported_form(self, char: str) -> str | None:
        """Return `char`, a simplified form that the model supports, or None."""
        result = ""
        for part in unicodedata.normalize("NFKD", char):
            candidates = (
                part,
                _HOMOPHONES.get(part),
                part.lower(),
                strip_accents(part),
                normalize_character(part).rstrip(),
            )
            supported = [text for text in candidates if text and self._ids.keys() >= set(text)]
            if not supported and not is_accent(part):
                return None
            result += supported[0] if supported else ""
        return unicodedata.normalize("NFC", result)

    def filter_text(self, text: str) -> str:
        """Replace each character of `text` with its supported form, dropping those with none."""
        return "".join([self.find_supported_form(char) or "" for char in text])

    def encode(self, texts: Sequence[str], lang: str) -> tuple[NDArray[np.int64], Floats]:
        """Return ids [batch, length] and masks [batch, 1, length] for filtered `texts`."""
        rows = [unicodedata.normalize("NFD", f"<{lang}>{text}</{lang}>") for text in texts]
        mask = create_length_masks([len(row) for row in rows])
        ids = np.zeros((len(rows), mask.shape[-1]), np.int64)
        try:
            ids[mask[:, 0] > 0] = [self._ids[char] for row in rows for char in row]
        except KeyError as error:
            raise ModelError(f"{INDEXER_FILE} is damaged: it has no id for {error}") from error
        return ids, mask
