"""Readers for the `interpret-as` values of SSML's say-as element."""

import re
import unicodedata
from collections.abc import Callable

from pixeltalk.text.characters import FOREIGN
from pixeltalk.text.english.normalize import codes, dates, fractions, numerals, roman, times
from pixeltalk.text.english.normalize.context import MONTHS
from pixeltalk.text.english.normalize.units import verbalize_quantity
from pixeltalk.text.english.normalize.web import MARKS

_KEYPAD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "22233344455566677778889999")


def _read_characters(text: str, _: str) -> str | None:
    if FOREIGN in text:
        return None

    def get_name(char: str) -> str:
        if char.isascii() and char.isalnum():
            return codes.spell_characters(char)
        fallback = unicodedata.name(char, "").lower().removesuffix(" sign").replace("-", " ")
        return "," if char == " " else MARKS.get(char) or re.sub("[^a-z ]", "", fallback)

    return " ".join(map(get_name, text))


def _read_digits(text: str, detail: str) -> str | None:
    return _read_characters(re.sub(r"[-,()]", " ", text), detail)


def _parse_integer(text: str) -> int | None:
    if match := re.fullmatch(rf"({numerals.INTEGER})(?:st|nd|rd|th|\.)?", text):
        return int(numerals.strip_separators(match[1]))
    return roman.parse_numeral(text)


def _read_cardinal(text: str, detail: str) -> str | None:
    if detail in ("ordinal", "digits", "telephone"):
        return _READERS[detail](text, "")
    if match := re.fullmatch(rf"([-−+]?)({numerals.NUMBER})", text):
        sign = {"": "", "+": "plus"}.get(match[1], "minus")
        return f"{sign} {numerals.verbalize_decimal(re.sub(r'^0+(?=[0-9])', '', match[2]))}"
    value = _parse_integer(text)
    return None if value is None else numerals.verbalize_decimal(str(value))


def _read_ordinal(text: str, _: str) -> str | None:
    value = _parse_integer(text)
    return None if value is None else numerals.verbalize_ordinal(value)


def _read_date(text: str, order: str) -> str | None:
    """`order` is of the letters d, m and y, as in "dmy" and "yyyymmdd"."""
    numbers = re.findall(r"\d+", text) if re.fullmatch(r"[-/.\d ]+", text) else []
    fields = "".join(dict.fromkeys(order))
    if len(numbers) == 1 and len(text) == 8 and fields in ("", "ymd"):
        numbers, fields = [text[:4], text[4:6], text[6:]], "ymd"
    if not fields and len(numbers) < 3:
        fields = "y" if len(numbers) == 1 else "my" if len(text) > 5 else "md"
    if len(numbers) != len(fields) or set(fields) - set("dmy") or any(len(n) > 4 for n in numbers):
        return None
    parts = dict(zip(fields, numbers, strict=True))
    day, month, year = int(parts.get("d", 0)), int(parts.get("m", 0)), parts.get("y", "")
    if "d" in parts:
        if "m" not in parts:
            return None if year else numerals.verbalize_ordinal(day)
        return dates.verbalize_date(month, day, year, day_first=fields[0] == "d")
    if "m" in parts and not 1 <= month <= 12:
        return None
    return f"{MONTHS[month - 1] if month else ''} {dates.verbalize_year(year) if year else ''}"


def _read_time(text: str, _: str) -> str | None:
    if match := re.fullmatch(r"""(\d+)'(\d\d?)\"""", text):
        return times.verbalize_duration(0, int(match[1]), int(match[2]))
    if match := re.fullmatch(r"([01]?\d|2[0-4])(?:[.h]?([0-5]\d))?", text):
        return times.verbalize_time(int(match[1]), int(match[2] or 0))
    return None


def _read_telephone(text: str, _: str) -> str | None:
    if not re.fullmatch(r"[-+(). \dA-Z]*\d[-+(). \dA-Z]*", text):
        return None
    if re.fullmatch(r"\d{10}", text):
        text = f"{text[:3]} {text[3:6]} {text[6:]}"
    return codes.verbalize_groups(text.translate(_KEYPAD))


def _read_fraction(text: str, _: str) -> str | None:
    match = re.fullmatch(r"(?:(\d+)[-+ ])?(\d+)/(\d+)", text)
    return match and fractions.verbalize_mixed_number(match[1], int(match[2]), int(match[3]))


def _read_unit(text: str, _: str) -> str | None:
    """Pluralize a unit's full name. The ordinary rules read unit symbols."""
    match = re.fullmatch(rf"({numerals.NUMBER}) ?([a-z]+)", text)
    return match and verbalize_quantity(match[1], match[2])


_READERS: dict[str, Callable[[str, str], str | None]] = {
    **dict.fromkeys(("characters", "spell-out", "verbatim"), _read_characters),
    **dict.fromkeys(("digits", "number_digit"), _read_digits),
    **dict.fromkeys(("cardinal", "number"), _read_cardinal),
    "ordinal": _read_ordinal,
    "date": _read_date,
    "time": _read_time,
    "telephone": _read_telephone,
    "fraction": _read_fraction,
    "unit": _read_unit,
}


def read_say_as(text: str, kind: str) -> str | None:
    """Return the reading of the folded `text`, or None to defer to the ordinary rules."""
    name, _, detail = kind.lower().partition(":")
    return _READERS[name](text.strip(), detail) if name in _READERS else None
