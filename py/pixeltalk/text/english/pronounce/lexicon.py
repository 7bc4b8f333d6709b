"""The English user lexicon, whose entries also match plurals and contractions."""

import re

from pixeltalk.text.english.pronounce.endings import CLITICS, add_clitic
from pixeltalk.text.english.pronounce.lookup import is_common, look_up_word
from pixeltalk.text.english.pronounce.readings import parse_reading
from pixeltalk.text.lexicon import LETTER, BaseLexicon, Spoken

_CLITIC = rf"(?i)['’]({'|'.join(CLITICS)})(?!{LETTER})"
_CONTRACTIONS = (*CLITICS, "t", "m")


def _add_ending(spoken: Spoken, ending: str) -> Spoken:
    word, phones = spoken[-1]
    return (*spoken[:-1], (word + ending, add_clitic(phones, ending.lstrip("'"))))


class Lexicon(BaseLexicon):
    """Words or phrases, each with an English reading: ARPAbet, a respelling, letters or words."""

    def _parse_reading(self, written: str, reading: str) -> Spoken:
        """A respelled word keeps its written form, so that marks and subtitles show that form."""
        parts = parse_reading(reading)
        names = written.lower().split()
        if len(names) != len(parts):
            names = [part.text if parts[1:] and part.text else written.lower() for part in parts]
        return tuple(
            (name if part.is_sound else part.text, part.phones)
            for name, part in zip(names, parts, strict=True)
        )

    def _is_common_word(self, key: str) -> bool:
        return is_common(key)

    def _get_stem(self, key: str) -> str:
        return key.removesuffix("s")

    def _find_plural(self, written: str) -> Spoken | None:
        stem = self._get_stem(written)
        if stem == written or (look_up_word(written.lower()) and not stem[-2:].isupper()):
            return None
        spoken = self.find(stem)
        return spoken and _add_ending(spoken, "s")

    def _match_span(self, text: str, first: re.Match[str], end: int) -> tuple[int, Spoken] | None:
        before, written = text[max(first.start() - 2, 0) : first.start()], text[first.start() : end]
        if before[1:] in ("'", "’") and before[0].isalpha() and first[0].lower() in _CONTRACTIONS:
            return None
        if not (spoken := self.find(written) or self._find_plural(written)):
            return None
        if clitic := re.compile(_CLITIC).match(text, end):
            return clitic.end(), _add_ending(spoken, "'" + clitic[1].lower())
        return None if text[end : end + 2].lower() in ("'t", "’t") else (end, spoken)
