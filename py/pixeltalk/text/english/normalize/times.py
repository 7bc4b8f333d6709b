"""Times of day, durations, ratios and verse references."""

import re

from pixeltalk.text.english.normalize import context, numerals
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.scripture import BOOK_NAMES
from pixeltalk.text.tables import parse_word_set

_ZONES = parse_word_set(
    """aedt aest bst cdt cest cet cst ct edt est et gmt hst ist jst mdt msk mst mt pdt pst pt utc"""
)
_RATIOS = parse_word_set("aspect dilution mix odds ratio ratios scale")
_MERIDIEM = r"(?: ?(?P<meridiem>[AaPp])(?:\. ?)?[Mm](?![A-Za-z']))"
_ZONE = r"\.? ?([A-Za-z]{2,4}|[A-Za-z](?:\.[A-Za-z]){1,2})\b"


def _verbalize_count(value: int, unit: str) -> str:
    return f"{numerals.verbalize_cardinal(value)} {unit}{'' if value == 1 else 's'}"


def verbalize_time(hour: int, minute: int, *, bare: bool = True) -> str:
    """Verbalize a time of day. Without `bare` (before "p m" or "noon"), omit "o'clock"."""
    if minute:
        return f"{numerals.verbalize_cardinal(hour)} {numerals.verbalize_two_digits(minute)}"
    if not bare:
        return numerals.verbalize_cardinal(hour)
    if hour in (0, 24):
        return "midnight"
    return numerals.verbalize_cardinal(hour) + (" o'clock" if hour <= 12 else " hundred")


def verbalize_duration(hours: int, minutes: int, seconds: int, fraction: str | None = None) -> str:
    parts = [_verbalize_count(n, unit) for n, unit in ((hours, "hour"), (minutes, "minute")) if n]
    if fraction:
        parts.append(f"{numerals.verbalize_decimal(f'{seconds}{fraction}')} seconds")
    elif seconds or not parts:
        parts.append(_verbalize_count(seconds, "second"))
    return " ".join([*parts[:-1], "and", parts[-1]]) if parts[1:] else parts[0]


def _append_time_zone(clause: Clause, match: Match, spoken: str) -> Reading:
    spans = [Span(*match.span(), spoken)]
    zone = re.compile(_ZONE).match(clause.text, match.end(), clause.limit)
    if zone and (name := zone[1].replace(".", "")).lower() in _ZONES:
        spans.append(Span(*zone.span(1), name.upper()))
    return spans


@rule(
    r"(?P<hour>\d{1,2}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?P<fraction>\.\d+)?)?"
    rf"(?![\d]|:\d|,\d{{3}}\b| 000\b){_MERIDIEM}?(?P<hours> ?(?:h|hrs?)\b)?",
    amount=True,
)
def read_clock_time(clause: Clause, match: Match) -> Reading:
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    before = [token.lower() for token in context.get_tokens_before(clause.text, match.start(), 3)]
    after = clause.get_word_after(match).lower()
    if not match["meridiem"] and not match["second"]:
        if before[0] in BOOK_NAMES and match["hour"][0] != "0":
            return f"{numerals.verbalize_cardinal(hour)} {numerals.verbalize_cardinal(minute)}"
        if minute > 9 and (after in _RATIOS or _RATIOS.intersection(before)):
            return None
    follows_date = re.fullmatch(r"\d+[-/]\d+[-/]\d+", before[0])
    is_time_of_day = match["meridiem"] or before[0] == "at" or follows_date
    if match["second"] and not is_time_of_day:
        spoken = verbalize_duration(hour, minute, second, match["fraction"])
        return _append_time_zone(clause, match, spoken)
    bare = not match["meridiem"] and after not in ("noon", "midnight", "o'clock")
    if match["meridiem"] and hour > 12:
        hour -= 12
    spoken = verbalize_time(hour, minute, bare=bare and hour <= 24)
    if second:
        spoken += f" and {_verbalize_count(second, 'second')}"
    if match["meridiem"]:
        spoken += f" {match['meridiem'].upper()} M"
    return _append_time_zone(clause, match, spoken + (" hours" if match["hours"] else ""))


@rule(r"(\d{1,2}):([0-5]\d)(\.\d+)", amount=True)
def read_race_time(clause: Clause, match: Match) -> Reading:
    return verbalize_duration(0, int(match[1]), int(match[2]), match[3])


@rule(rf"(1[0-2]|0?\d)(?:\.?([0-5]\d))?{_MERIDIEM}", amount=True)
def read_twelve_hour_time(clause: Clause, match: Match) -> Reading:
    spoken = verbalize_time(int(match[1]), int(match[2] or 0), bare=False)
    return _append_time_zone(clause, match, f"{spoken} {match['meridiem'].upper()} M")


@rule(r"(?<=[Aa]t )([01]\d|2[0-3])([0-5]\d)(?= ?(?:hours|hrs)\b)")
def read_military_time(clause: Clause, match: Match) -> Reading:
    hour = numerals.verbalize_two_digits(int(match[1]))
    return f"{hour} {numerals.verbalize_two_digits(int(match[2])) if int(match[2]) else 'hundred'}"


@rule(rf"{numerals.NUMBER}(?::{numerals.NUMBER})+")
def read_ratio(clause: Clause, match: Match) -> Reading:
    """Read a ratio, a chapter and verse, or a longer colon-separated sequence."""
    parts = match[0].split(":")
    if clause.get_token_before(match).lower() in BOOK_NAMES:
        return " ".join(map(numerals.verbalize_decimal, parts))
    if len(parts) > 3 and match[0].replace(":", "").isdigit():
        return " , ".join(map(numerals.verbalize_digits, parts))
    return " to ".join(map(numerals.verbalize_decimal, parts))


@rule(r"([-+−])(0\d|1[0-4]|\d(?=:)):?(00|30|45)(?![\d:])")
def read_utc_offset(clause: Clause, match: Match) -> Reading:
    """Read the offset after "UTC" or a timestamp, unlike the range in "9:00-11:00"."""
    before = clause.get_text_before(match)
    is_named = re.search(r"\b(?:UTC|GMT) ?\Z", before)
    follows_timestamp = re.search(r"(?:T\d\d:\d\d|\d:\d\d:\d\d(?:\.\d+)? ?)\Z", before)
    follows_time = re.search(r"\d:\d\d ?\Z", before) and (match[1] == "+" or ":" not in match[0])
    if not (is_named or follows_timestamp or follows_time):
        return None
    hours, minutes, zone = int(match[2]), int(match[3]), "" if is_named else "UTC"
    if not hours and not minutes:
        return zone
    sign = "plus" if match[1] == "+" else "minus"
    return f"{zone} {sign} {verbalize_time(hours, minutes, bare=False)}"
