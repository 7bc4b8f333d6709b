"""Dates and decades. An ambiguous numeric date is read month first."""

import re

from pixeltalk.text.english.normalize import context
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.fractions import is_score
from pixeltalk.text.english.normalize.numerals import (
    pluralize,
    verbalize_ordinal,
    verbalize_pairs,
    verbalize_two_digits,
)
from pixeltalk.text.english.normalize.times import verbalize_time
from pixeltalk.text.english.normalize.units import read_with_unit
from pixeltalk.text.tables import parse_table, parse_word_set

_DATE_CUES = parse_word_set(
    "after before dated due expires from on since starting through till until"
)
_LIFE_EVENTS = parse_table("b = born; d = died; r = reigned; fl = flourished")
_DAY = r"(3[01]|[12]\d|0?[1-9])(?i:st|nd|rd|th)?"
_RANGE = r"(?: ?[-–] ?| (?:and|or|through|to|&) )"


def verbalize_year(number: str) -> str:
    return verbalize_two_digits(int(number)) if len(number) == 2 else verbalize_pairs(int(number))


def verbalize_date(month: int, day: int, year: str = "", *, day_first: bool = False) -> str | None:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    name, ordinal = context.MONTHS[month - 1], verbalize_ordinal(day)
    spoken = f"the {ordinal} of {name}" if day_first else f"{name} {ordinal}"
    return f"{spoken} , {verbalize_year(year)}" if year else spoken


def parse_month(word: str) -> int:
    """Return the month number of `word`, from 1 to 12, or 0 if it is not a month."""
    name = context.CALENDAR.get(word.lower().removesuffix("."))
    return context.MONTHS.index(name) + 1 if name in context.MONTHS else 0


def _verbalize_days(match: Match) -> str:
    """Verbalize the day in group 1, or the range from group 1 to group 2."""
    first = verbalize_ordinal(int(match[1]))
    if not match[2]:
        return first
    gap = match.string[match.start() : match.start(2)].replace("&", "and")
    connector = re.search("and|or|through", gap)
    return f"{first} {connector[0] if connector else 'to'} {verbalize_ordinal(int(match[2]))}"


def _is_month(word: str, text: str, end: int) -> bool:
    """ "may" and "march" are verbs, unless a year follows."""
    if word.removesuffix(".") in ("may", "march", "mar"):
        return bool(re.match(r",? \d{4}\b", text[end : end + 7]))
    return bool(parse_month(word))


@rule(
    r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d|\2\d)"
    r"(?:T(\d\d):(\d\d)(?::\d\d(?:\.\d+)?)?(Z)?(?!\d))?",
    amount=True,
)
def read_year_first(clause: Clause, match: Match) -> Reading:
    spoken = verbalize_date(int(match[3]), int(match[4]), match[1])
    if spoken and match[5]:
        zone = " UTC" if match[7] else ""
        spoken += f" , at {verbalize_time(int(match[5]), int(match[6]))}{zone}"
    return spoken


@rule(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d|\2\d)", amount=True)
def read_year_last(clause: Clause, match: Match) -> Reading:
    first, separator, second = int(match[1]), match[2], int(match[3])
    before = clause.get_token_before(match).lower()
    is_padded = separator == "-" and len(match[1] + match[3]) == 4
    if len(match[4]) == 2 and not (separator == "/" or is_padded or before in _DATE_CUES):
        return None  # a version or a score
    if len(match[4]) == 4 and not 1000 <= int(match[4]) < 2200:
        return None
    if first > 12 or (separator == "." and second <= 12):
        return verbalize_date(second, first, match[4], day_first=True)
    return verbalize_date(first, second, match[4])


@rule(r"(\d\d?)/(\d{4}|\d\d?)(?![\d/])", amount=True)
def read_partial_date(clause: Clause, match: Match) -> Reading:
    before = clause.get_token_before(match).lower().rstrip(",.:")
    after = clause.get_word_after(match)
    has_cue = before in _DATE_CUES or before in context.CALENDAR
    month, rest = int(match[1]), match[2]
    odd_fraction = month > 1 and 12 < int(rest) < 32 and int(rest) % 4 and int(rest) % 25
    if not (has_cue or "0" in (match[1][0], rest[0]) or (odd_fraction and month <= 12 and before)):
        return None
    if len(rest) == 4:
        return f"{context.MONTHS[month - 1]} {verbalize_year(rest)}" if 1 <= month <= 12 else None
    is_fraction = month < int(rest) <= 4 and (
        before != "on" or after == "of" or context.is_plural(after)
    )
    if not has_cue and (context.is_plural(after) or is_score(clause.text, match.start())):
        return None
    if (
        match[0] in ("24/7", "9/11")
        or after == "of"
        or (is_fraction and before not in context.CALENDAR)
    ):
        return None
    return verbalize_date(month, int(rest)) or verbalize_date(int(rest), month, day_first=True)


@rule(
    rf"{_DAY}(?:{_RANGE}{_DAY})?( of |[-/ ]?)([A-Za-z]{{3,9}})\b(?:[-/](\d{{4}}|\d\d)\b)?",
    amount=True,
)
def read_day_before_month(clause: Clause, match: Match) -> Reading:
    text, start = clause.text, match.start()
    month, before = parse_month(match[4]), context.get_token_before(text, start).lower()
    if not (month and (match[5] or _is_month(match[4], text, match.end()))):
        return None
    if re.match(r"\.? \d\d?\b(?![:.]\d)", text[match.end() :]) and not match[5]:
        return None  # the day follows the month
    article = "" if before == "the" else "the"
    days = f"{article} {_verbalize_days(match)} of"
    days_end = match.end(3) - match[3].endswith(" ")
    spans = [Span(start, days_end, days), Span(*match.span(4), context.MONTHS[month - 1])]
    return [*spans, Span(*match.span(5), verbalize_year(match[5]))] if match[5] else spans


@rule(rf"{_DAY}(?:{_RANGE}{_DAY})?\b(?![:.,]\d\d?\b|,\d{{3}}\b|%)(?:-(\d{{4}})\b)?", amount=True)
def read_day_after_month(clause: Clause, match: Match) -> Reading:
    text, (start, end) = clause.text, match.span()
    month, earlier = context.get_tokens_before(text, start, 2)
    if not _is_month(re.split(r"[-–/]", month.removesuffix("-"))[-1], text, end):
        return None
    if earlier.lower() == "in" and context.is_plural(context.get_word_after(text, end)):
        return None  # "in March 20 people came"
    if match[3]:
        days = Span(start, match.start(3) - 1, _verbalize_days(match))
        return [days, Span(*match.span(3), verbalize_year(match[3]))]
    return _verbalize_days(match)


@rule(r"(?:'(?=\d\d\D))?(\d{1,3}0)'?[sS]\b", amount=True)
def read_decade(clause: Clause, match: Match) -> Reading:
    if read_with_unit(clause, *match.span(1), "", False):
        return None  # "wait 30s"
    if match[1] == "00":
        return "two thousands"
    if match[1] in ("100", "1000") and clause.get_word_after(match) == "of":
        return "hundreds" if match[1] == "100" else "thousands"
    return pluralize(verbalize_pairs(int(match[1])))


@rule(r"(?<![\w'])'(\d\d)\b(?![',.]\d|['%])")
def read_short_year(clause: Clause, match: Match) -> Reading:
    return verbalize_year(match[1])


@rule(r"(b|d|r|fl)\.(?= ?(?:ca?\. ?)?(?:\d{3,4}\b(?! [a-z])|\d\d?(?:th c| BC| AD|[-–]\d+ [AB])))")
def read_life_event(clause: Clause, match: Match) -> Reading:
    """Read the abbreviation in "(b. 1920)" or "(fl. c. 1420)"."""
    before = clause.get_text_before(match)
    is_aside = before.endswith("(") or re.search(r"(?:[A-Z][a-z]+|\d{4})[,;] \Z", before)
    return _LIFE_EVENTS[match[1]] if is_aside else None
