"""English clause and sentence boundaries."""

import re

from pixeltalk.text.english.normalize import abbreviations, periods
from pixeltalk.text.english.normalize.context import CITATIONS, OPENERS, get_token_before
from pixeltalk.text.english.pronounce.lookup import is_common, is_known
from pixeltalk.text.segmenter import MAX_LOOKAHEAD, Boundary, IncompleteInputError, Segmenter
from pixeltalk.text.tables import parse_word_set

_MARKER = r"(?:\d{1,2}|[a-z])(?:\.\)|[.)])"
_CANDIDATE = re.compile(
    rf"""(?![A-Za-z]|[ ][A-Za-z]{{2}})(?:
    (?P<stop>(?<![.!?])[.!?]++)(?P<closers>["')\]_*]*+)(?:{CITATIONS})?[ ]
    | (?P<joined>(?<=[a-z\d]{{2}})[.!?])(?=[A-Z])
    | (?P<pause>[,;:])["']?[ ] | (?P<dash>(?<=[a-z])—)(?=[^—"']) | (?P<bullet>•)
    | [ ](?=(?P<marker>{_MARKER})[ ]))""",
    re.VERBOSE,
)
# Document parsers insert a comma after the number of a list item.
_FIRST_MARKER = re.compile(rf"[ •]*({_MARKER}|\d,(?= [A-Z])) ")
_NEXT_WORD = re.compile(r"""["'(\[_*]*([A-Za-z]*(?:'[a-z]*)?)""")
_FACTORIAL_OPERAND = r"(?:\)|(?<![\w.])(?:\d\d?|[a-z]))\Z"
_VERSE_LENGTH = 5  # characters of lookahead that `abbreviations.VERSE` needs
# Common words that also qualify names in code, as in "context.Context".
_NAMESPACES = parse_word_set(
    """app bytes client collections color config console context errors flag forms image list log
    math model models net object path props reflect self server sort state string strings sync
    system testing this threading time torch types typing user window"""
)


def _is_prose(before: str, after: str) -> bool:
    """Whether the words around an unspaced period are prose, unlike "System.Console"."""
    if len(after) < 3 or after in ("Com", "Net", "Org") or not is_known(after.lower()):
        return False
    if before.istitle():
        return len(before) > 3 and is_known(before.lower()) and not is_common(before.lower())
    return before.isdigit() or (is_common(before) and before not in _NAMESPACES)


class EnglishSegmenter(Segmenter):
    split_patterns = (
        r"[a-z] (?=(?:and|but|or|so|because|which|when|while|that|where|with) )",
        r"[a-z]{4} (?=[a-z]{4})",
        *Segmenter.split_patterns,
    )
    _scanned_length = 0  # leading characters of the clause that contain no boundary
    _next_marker = ""  # the expected marker of the next item of an inline list

    def find_boundary(self, final: bool, eager: bool) -> Boundary | None:
        if boundary := super().find_boundary(final, eager):
            self._scanned_length, self._next_marker = 0, self._predict_marker(boundary.end)
        elif final:
            self._next_marker = ""
        return boundary

    def _find_punctuation(self, limit: int, eager: bool) -> Boundary | None:
        text, start = self._buffer.text, self._buffer.start
        for match in _CANDIDATE.finditer(text, start + self._scanned_length, limit):
            ends_sentence = self._classify_candidate(match, eager)
            end = match.start() if match["bullet"] else match.end()
            if ends_sentence is not None and not self._splits_lexicon_entry(end):
                return Boundary(end, ends_sentence)
            self._scanned_length = match.end() - start
        return None

    def _classify_candidate(self, match: re.Match[str], eager: bool) -> bool | None:
        """Return True for a sentence boundary, False for a clause boundary, None for neither."""
        text, (start, end) = self._buffer.text, match.span()
        if match["stop"]:
            return self._classify_terminator(match, eager)
        if match["pause"]:
            token = get_token_before(text, start)
            is_word = token.isalpha() and token.lower() not in abbreviations.ALL_KEYS
            return False if is_word or self._peek_word(end)[0].islower() else None
        if match["dash"]:
            return False
        if match["bullet"]:
            return bool(text[self._buffer.start : start].strip()) or None
        if marker := match["marker"]:
            is_expected = marker.rstrip(".)") == self._predict_marker(start)
            return (is_expected and self._peek_word(end + len(marker) + 1)[0].istitle()) or None
        return self._is_missing_space(start) or None

    def _classify_terminator(self, match: re.Match[str], eager: bool) -> bool | None:
        text, clause_start = self._buffer.text, self._buffer.start
        (start, end), stop = match.span(), match["stop"]
        if stop == ".":
            if end - clause_start < 8 and re.fullmatch(rf"[ •]*{_MARKER} ", text[clause_start:end]):
                if text[start - 1] in "bcdr":  # "d. 1852" is a date
                    self._require_length(end + 1)
                    if text[end : end + 1].isdigit():
                        return None
                return get_token_before(text, clause_start).endswith(",") or None
            if get_token_before(text, start).lstrip("123") in abbreviations.BOOKS:
                self._require_length(end + _VERSE_LENGTH)
                if re.compile(abbreviations.VERSE).match(text, end):
                    return None
            if word := periods.find_abbreviation_before(text, start):
                following, window_end = self._peek_word(end)
                return periods.ends_sentence(text[:window_end], start, word, following) or None
            if not match["closers"] and text[start - 1 : start] not in (" ", ""):
                return True
        if stop == "!" and re.search(_FACTORIAL_OPERAND, text[max(start - 3, 0) : start]):
            self._require_length(end + 1)
            if text[end : end + 1] in ("=", "/", "×", "÷"):
                return None  # a factorial
        try:
            following, _ = self._peek_word(end)
        except IncompleteInputError:
            if eager:
                return False
            raise
        if stop[0] == "." and len(stop) < 4 and not match["closers"]:  # an ellipsis
            return following[:1].isupper() and following.partition("'")[0] != "I"
        is_attribution = following.islower() or text[end - 2 : end + 1] == '" ('
        return not is_attribution and text[end : end + 1] != "."

    def _is_missing_space(self, offset: int) -> bool:
        """Whether text such as "world.Today" is two sentences, not an address or an identifier."""
        text = self._buffer.text
        word, window_end = self._peek_word(offset + 1)
        before, rest = get_token_before(text, offset), text[offset + 1 + len(word) : window_end]
        is_opener = word.lower() in OPENERS or word in ("Mr", "Mrs", "Ms", "Dr")
        return bool(
            word == word.capitalize()
            and (is_opener or (rest[:1] in (" ", ",") and _is_prose(before, word)))
            and re.fullmatch(r"(?:[ ,].?|\. ?)?", rest)
            and not re.search("[/@]", before)
            and not periods.find_abbreviation_before(text, offset)
        )

    def _peek_word(self, offset: int) -> tuple[str, int]:
        """Return the word at `offset`, after any opening marks, and the end of the lookahead."""
        match = _NEXT_WORD.match(self._buffer.text, offset, offset + MAX_LOOKAHEAD)
        assert match
        self._require_length(match.end() + 2)
        return match[1], match.end() + 2

    def _predict_marker(self, end: int) -> str:
        """Return the number or letter of the list item that would follow the text up to `end`."""
        clause = self._buffer.text[self._buffer.start : end]
        if clause.rstrip()[-1:] in (".", "!", "?"):
            return ""
        if first := _FIRST_MARKER.match(clause):
            name = first[1].rstrip(".),")
            return str(int(name) + 1) if name.isdigit() else chr(ord(name) + 1)
        return self._next_marker
