"""Number verbalization."""

from pixeltalk.text.tables import parse_table

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = """thousand million billion trillion quadrillion quintillion sextillion septillion
    octillion nonillion decillion""".split()
_IRREGULAR_ORDINALS = parse_table(
    """one = first; two = second; three = third; five = fifth; eight = eighth; nine = ninth
    twelve = twelfth"""
)

INTEGER = (
    r"(?:[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3}|(?: \d{3}){0,3} 000)(?!\d|,\d\d?\b,)|\d+)"
)
NUMBER = rf"(?:{INTEGER}(?:\.\d+)?|\.\d+)"
SCALE = f"(?i:hundred|{'|'.join(_SCALES[:6])}|lakh|crore)"


def verbalize_digits(text: str) -> str:
    """Verbalize each digit. More than 11 digits are grouped in fours, with pauses."""
    names = [_SMALL[int(digit)] for digit in text]
    step = 4 if len(names) > 11 else 11
    return " , ".join(" ".join(names[index : index + step]) for index in range(0, len(names), step))


def verbalize_cardinal(value: int) -> str:
    if value < 20:
        return _SMALL[value]
    if value < 100:
        head, rest = _TENS[value // 10 - 2], value % 10
    elif value < 1000:
        head, rest = f"{_SMALL[value // 100]} hundred", value % 100
    else:
        power = (len(str(value)) - 1) // 3
        if power > len(_SCALES):
            return verbalize_digits(str(value))
        count, rest = divmod(value, 1000**power)
        head = f"{verbalize_cardinal(count)} {_SCALES[power - 1]}"
    return f"{head} {verbalize_cardinal(rest)}" if rest else head


def strip_separators(number: str) -> str:
    return number.replace(",", "").replace(" ", "")


def verbalize_decimal(number: str) -> str:
    """Verbalize a string that matches NUMBER."""
    whole, point, fraction = strip_separators(number).partition(".")
    spoken = verbalize_digits(whole) if whole[:1] in ("", "0") else verbalize_cardinal(int(whole))
    return f"{spoken} point {verbalize_digits(fraction)}".lstrip() if point else spoken


def verbalize_ordinal(value: int) -> str:
    head, space, last = verbalize_cardinal(value).rpartition(" ")
    regular = last[:-1] + "ieth" if last.endswith("y") else last + "th"
    return head + space + _IRREGULAR_ORDINALS.get(last, regular)


def pluralize(spoken: str) -> str:
    if spoken.endswith("y"):
        return spoken[:-1] + "ies"
    return spoken + ("es" if spoken.endswith("x") else "s")


def verbalize_two_digits(value: int) -> str:
    """Verbalize minutes or the end of a year: 5 is "oh five"."""
    return f"oh {_SMALL[value]}" if value < 10 else verbalize_cardinal(value)


def verbalize_pairs(value: int) -> str:
    """Verbalize as a year or a room number: "nineteen oh six", "two twenty one"."""
    high, low = divmod(value, 100)
    if not 1 <= high <= 99 or (high % 10 == 0 and low < 10) or (high < 10 and not low):
        return verbalize_cardinal(value)
    return f"{verbalize_cardinal(high)} {verbalize_two_digits(low) if low else 'hundred'}"


def verbalize_label(number: str) -> str:
    """Verbalize a numeric label: in pairs up to four digits, and otherwise digit by digit."""
    if len(number) > 4 or number.startswith("0"):
        return verbalize_digits(number)
    return verbalize_pairs(int(number))
