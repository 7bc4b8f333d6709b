"""Stutters, and interjections that are written without a vowel."""

import re

from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.context import is_sentence_start
from pixeltalk.text.tables import parse_phone_table, parse_word_set

# Keyed by spelling, with repeated letters collapsed.
_PHONES = parse_phone_table(
    """hmph HH AH1 M F, hmpf HH AH1 M F, hmf HH AH1 M F, hrmph HH ER0 AH1 M F, hrm HH ER1 M,
    mph AH1 M F, m AH1 M, n AH1 N, hn HH AH1 N, hng HH AH1 NG, hngh HH AH1 NG, ngh AH1 NG,
    psh P SH AH1, pf P F AH1, pft P F AH1 T, tch CH AH1, bzt B AH1 Z T, bz B AH1 Z"""
)
# Without a repeated letter, these are abbreviations.
_AMBIGUOUS = parse_word_set("bz hn mph pf")
_LETTER_COMPOUNDS = parse_word_set(
    "b-ball b-boy b-boys c-clamp c-corp d-day r-rated s-shaped t-test t-tests t-top t-tube"
)


@rule(r"(?<![\w/.])(?i:[bhmnpt][cfghmnprstz]{1,19})(?![\w'/])")
def read_interjection(clause: Clause, match: Match) -> Reading:
    word, after = match[0].lower(), clause.get_text_after(match)
    key = re.sub(r"(.)\1+", r"\1", word)
    if key not in _PHONES or (word == key and key in _AMBIGUOUS):
        return None
    is_exclamation = re.match(r"[,!…]|\.\.|-[hm]", after)
    if match[0].isupper() and not (len(word) > 3 or after[:1] == "!"):
        return None
    if len(word) == 2:  # "mm" is also a unit
        is_initial = is_sentence_start(clause.text, match.start())
        if key != "m" or not (match[0] == "Mm" or (is_initial and is_exclamation)):
            return None
    name = key * min(len(word), 3) if len(key) == 1 else word
    return [Span(*match.span(), name, _PHONES[key])]


@rule(
    r"(?<![\w'-])(?i:([a-z]|[b-df-hj-np-tv-z]{2,3}|wh[aeoy]|th[aei]|ple)((?:-\1){0,8})"
    r"-(\1[a-z]{0,20}(?:'[a-z]{1,2})?))(?![\w-])"
)
def read_stutter(clause: Clause, match: Match) -> Reading:
    """Read "w-w-what" as its word, unlike a compound such as "an S-shaped bend"."""
    fragment, word = match[1], match[3]
    if match[0].lower() in _LETTER_COMPOUNDS or not clause.pronouncer.is_known(word):
        return None
    if len(word) == len(fragment) and word != "I":
        return None
    is_initial = is_sentence_start(clause.text, match.start())
    before = clause.get_token_before(match).lower()
    is_label = len(fragment) == 1 and (
        before in ("a", "an", "the")
        or (fragment.isupper() and word.islower() and not (is_initial or before.endswith(",")))
    )
    return word.lower() if match[2] or not is_label else None
