"""Scans a clause. Ordinary words take a fast path that bypasses the rules."""

import re

from pixeltalk.text.buffer import TextBuffer
from pixeltalk.text.characters import EMBEDDED
from pixeltalk.text.english.normalize import abbreviations
from pixeltalk.text.english.normalize.capitals import CODE_INITIALISMS, VARIABLE_PRODUCTS
from pixeltalk.text.english.normalize.clause import Clause
from pixeltalk.text.english.normalize.context import CALENDAR, get_token_before, is_label, is_name
from pixeltalk.text.english.pronounce.pronouncer import Pronouncer
from pixeltalk.text.events import Run
from pixeltalk.text.words import Word

_ORDINARY = re.compile(
    r"""[ "]*(
        (?=[A-Za-z']*[aeiouyAEIOUY])(?![A-Za-z]*(?:aaa|eee|iii|ooo|uuu|yyy|sss))
        (?:[A-Za-z][a-z]{1,24}(?:'[a-z]{1,2})?|I'[a-z]{1,2})
        | (?:a|I|(?<![a-z][ ])A)(?=[ ](?!and[ ]|or[ ]|is[ ])[a-z]{2})
    )(?:(?=[ ])|([,;:!?])"?(?=[ ]|\Z)|(\.)"?[ ]?\Z|\Z)""",
    re.VERBOSE,
)
_NUMERALS = {"i", "ii", "iv", "vi", "vii", "ix", "xi", "xii", "xiv", "xv"}
_RULE_TRIGGERS = (
    (abbreviations.ALL_KEYS - set(CALENDAR.values()) - {"no"}) | _NUMERALS | CODE_INITIALISMS
)
_RULE_TRIGGERS |= VARIABLE_PRODUCTS | {"esc", "del", "ins"}
# These are ordinary words unless a period or a verse follows.
_CONTEXT_TRIGGERS = {
    word.lower() for word in (*abbreviations.BOOKS, *abbreviations.DOTTED_STATES)
} - _RULE_TRIGGERS
_RULE_TRIGGERS |= _CONTEXT_TRIGGERS


def _is_ordinary(word: str, text: str, offset: int) -> bool:
    if word.lower() in _CONTEXT_TRIGGERS:
        is_abbreviated = re.compile(rf"\.| {abbreviations.VERSE}").match(text, offset + len(word))
        return word.islower() or not is_abbreviated
    if word != "I":
        return word in abbreviations.AMBIGUOUS_WORDS
    before = get_token_before(text, offset)
    return not is_label(before) and not is_name(before)


def _scan_span(clause: Clause, start: int, end: int) -> None:
    """Append the words of `clause.text[start:end]` to `clause`."""
    text, written, words = clause.text, clause.written, clause.words
    clause.limit = end
    while start < end:
        if match := _ORDINARY.match(text, start, end):
            first, last = match.span(1)
            word = written[first:last]
            key = word.lower()
            if word.isascii() and (key not in _RULE_TRIGGERS or _is_ordinary(word, text, first)):
                words.append(Word(key, first, last, (), match[2] or match[3] or "", word))
                start = match.end()
                continue
        if text[start] in ' "\n':
            start += 1
        else:
            from pixeltalk.text.english.normalize import rules  # slow to import, and often unused

            start = rules.apply_rules(clause, start)


def _read_markup_run(clause: Clause, offset: int, run: Run) -> None:
    """Read a say-as or phoneme run, whose placeholder is at `offset`."""
    inner = TextBuffer()
    inner.add_text(run, 0, len(run.text))
    if run.phones:
        written = inner.written.strip()
        clause.words.append(Word(written.lower(), offset, offset + 1, run.phones, written=written))
        return
    from pixeltalk.text.english.normalize.say_as import read_say_as

    if spoken := read_say_as(inner.text, run.say_as or ""):
        clause.add_reading(offset, offset + 1, spoken)
        return
    nested = read_clause(inner, len(inner.text), clause.pronouncer)
    for word in nested.words:
        word.start, word.end = offset, offset + 1
    clause.words += nested.words
    clause.skipped += [text._replace(start=offset, end=offset + 1) for text in nested.skipped]


def _scan_around_markup(clause: Clause, buffer: TextBuffer, start: int, end: int) -> None:
    while (offset := clause.text.find(EMBEDDED, start, end)) >= 0:
        _scan_span(clause, start, offset)
        _read_markup_run(clause, offset, buffer.runs[offset])
        start = offset + 1
    _scan_span(clause, start, end)


def read_clause(buffer: TextBuffer, end: int, pronouncer: Pronouncer) -> Clause:
    """Normalize the unread text before `end`. Offsets in the result index `buffer`.

    Lexicon entries take precedence over every rule.
    """
    clause, offset = Clause(buffer.text[:end], buffer.written[:end], pronouncer), buffer.start
    clause.is_text_start = buffer.starts[:1] == [0]
    for first, last, spoken in pronouncer.lexicon.finditer(clause.written[buffer.start :]):
        first, last = buffer.start + first, buffer.start + last
        _scan_around_markup(clause, buffer, offset, first)
        clause.words += [Word(word, first, last, phones) for word, phones in spoken]
        offset = last
    _scan_around_markup(clause, buffer, offset, end)
    return clause
