"""Chapter and verse references."""

import re

from pixeltalk.text.english.normalize.abbreviations import BOOKS
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.numerals import verbalize_cardinal, verbalize_ordinal
from pixeltalk.text.tables import parse_word_set

BOOK_NAMES = frozenset(BOOKS.values()) | parse_word_set(
    "acts amos ezra job joel john jonah jude luke mark psalms quran ruth solomon songs sura surah"
)
_GIVEN_NAMES = parse_word_set("Dan Jon Josh Mal Matt Phil Sam Tim Zech")


@rule(
    r"(?<![\w.])(?:([123]) ?)?([A-Z][a-z]{1,12})(\.?) (\d{1,3}):(\d{1,3})"
    r"(?![:\d]|[.,]\d{3}| ?[AaPp]\.?[Mm]\b)",
    amount=True,
)
def read_reference(clause: Clause, match: Match) -> Reading:
    name = BOOKS.get(match[2]) or (not match[3] and match[2].lower())
    may_be_time = int(match[4]) < 24 and re.fullmatch(r"[0-5]\d", match[5])
    is_person = match[2] in _GIVEN_NAMES and may_be_time and not (match[1] or match[3])
    if not name or name not in BOOK_NAMES or is_person or "0" in (match[4][0], match[5][0]):
        return None
    verse = f"{verbalize_cardinal(int(match[4]))} {verbalize_cardinal(int(match[5]))}"
    spans = [Span(*match.span(2), name), Span(match.start(4), match.end(), verse)]
    return [Span(*match.span(1), verbalize_ordinal(int(match[1]))), *spans] if match[1] else spans
