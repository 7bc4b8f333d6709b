"""The English front end: the module that the language registry loads."""

from pixeltalk.text.buffer import TextBuffer
from pixeltalk.text.english.normalize.scan import read_clause
from pixeltalk.text.english.pronounce.lexicon import Lexicon as Lexicon
from pixeltalk.text.english.pronounce.pronouncer import Pronouncer
from pixeltalk.text.english.segmenter import EnglishSegmenter
from pixeltalk.text.frontend import ClauseFrontend
from pixeltalk.text.lexicon import BaseLexicon
from pixeltalk.text.segmenter import Boundary
from pixeltalk.text.words import Skipped, Word


class EnglishFrontend(ClauseFrontend):
    def __init__(self, pronouncer: Pronouncer) -> None:
        super().__init__(TextBuffer())
        self._pronouncer = pronouncer
        self._segmenter = EnglishSegmenter(self._buffer, pronouncer.lexicon)

    def _find_boundary(self, final: bool, eager: bool) -> Boundary | None:
        return self._segmenter.find_boundary(final, eager)

    def _normalize_clause(self, end: int) -> tuple[list[Word], list[Skipped]]:
        clause = read_clause(self._buffer, end, self._pronouncer)
        return clause.words, clause.skipped

    def _pronounce_words(self, words: list[Word]) -> None:
        self._pronouncer.pronounce(words)


def create_frontend(lexicon: BaseLexicon | None, weak_forms: bool) -> EnglishFrontend:
    return EnglishFrontend(Pronouncer(lexicon, weak_forms=weak_forms))
