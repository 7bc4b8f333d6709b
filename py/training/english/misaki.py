"""Converts misaki's US lexicon to ARPAbet, and selects the entries that improve the dictionary."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pixeltalk.text.english.pronounce import g2p
from pixeltalk.text.english.pronounce.arpabet import VOWELS, demote_stress, normalize_stress
from pixeltalk.text.english.pronounce.dictionary import Entry
from pixeltalk.text.english.pronounce.morphology import Morphology
from pixeltalk.text.tables import parse_table
from pixeltalk.text.words import Phones
from training.english.cmudict import Pronunciations
from training.english.comparison import is_equivalent, is_similar
from training.english.readings import read_data_lines

_ARPABET = parse_table(
    """A = EY; I = AY; O = OW; W = AW; Y = OY; i = IY; u = UW; æ = AE; ɑ = AA; ɔ = AO; ɛ = EH
    ə ᵊ ʌ = AH; ɪ ᵻ = IH; ʊ = UH; ɜɹ əɹ ɜ = ER; b = B; d = D; f = F; h = HH; j = Y; k = K; l = L
    m = M; n = N; p = P; s = S; t ɾ ʔ = T; v = V; w = W; z = Z; ð = DH; ŋ = NG; ɡ = G; ɹ = R
    ʃ = SH; ʒ = ZH; ʤ = JH; ʧ = CH; θ = TH"""
)
_STRESS_DIGITS = {"ˈ": "1", "ˌ": "2", "": "0"}
_MIN_WORD_LENGTH = 5  # shorter rare words collide with names and initialisms


def convert_phonemes(phonemes: str) -> Phones:
    """Return ARPAbet with one primary stress, or () if `phonemes` has none."""
    phones = []
    phonemes = re.sub("(?<=k)ᵊ(?=li)", "", phonemes).replace("ʔn", "tᵊn").replace("tʃ", "ʧ")
    for stress, symbol in re.findall("([ˈˌ]?)([ɜə]ɹ|[^ˈˌ])", phonemes):
        phone = _ARPABET[symbol]
        phones.append(phone + _STRESS_DIGITS[stress] if phone in VOWELS else phone)
    last = max((index for index, phone in enumerate(phones) if phone[-1] == "1"), default=None)
    return () if last is None else (*demote_stress(tuple(phones[:last])), *phones[last:])


def read_misaki(path: Path) -> dict[str, Phones]:
    """Return the words and names that have one reading. Keys keep their case."""
    return {
        written: phones
        for written, phonemes in json.loads(path.read_bytes()).items()
        if isinstance(phonemes, str)
        and len(written) >= _MIN_WORD_LENGTH
        and re.fullmatch("[A-Za-z][a-z]+", written)
        and (phones := convert_phonemes(phonemes))
    }


def select_corrections(
    misaki: Mapping[str, Phones], cmudict: Pronunciations
) -> Iterator[tuple[str, Phones]]:
    """Yield misaki's reading of each word for which CMUdict has no similar variant."""
    excluded = set(" ".join(read_data_lines("cmudict_preferred.txt")).split())
    for word in sorted({written.lower() for written in misaki} & cmudict.keys() - excluded):
        has_compound_stress = sum(phone.endswith("1") for phone in cmudict[word][0]) > 1
        if has_compound_stress or word.endswith(("ed", "ing", "ings")):
            continue  # misaki's inflected forms are less reliable than CMUdict's
        readings = [misaki[written] for written in (word, word.title()) if written in misaki]
        if not any(is_similar(phones, other) for phones in readings for other in cmudict[word]):
            yield word, readings[0]


def is_standard_spelling(word: str, entries: Mapping[str, Entry]) -> bool:
    """Whether `word` is neither elongated ("ooooh") nor missing a final g ("takin")."""
    return not re.search(r"(.)\1\1", word) and not (word.endswith("in") and word + "g" in entries)


def select_additions(
    misaki: Mapping[str, Phones], entries: Mapping[str, Entry]
) -> Iterator[tuple[str, Phones]]:
    """Yield each word outside `entries` that morphology and the G2P model mispronounce."""
    morphology, model = Morphology(entries.get), g2p.load_bundled_model()
    for word in sorted({written.lower() for written in misaki} - entries.keys()):
        if not is_standard_spelling(word, entries):
            continue
        phones = misaki.get(word) or misaki[word.title()]
        predicted = normalize_stress(morphology.derive_phones(word) or model.predict_phones(word))
        if not is_equivalent(phones, predicted):
            yield word, phones
