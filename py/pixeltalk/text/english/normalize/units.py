"""Units of measure."""

import re
from itertools import takewhile
from typing import NamedTuple

from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.context import (
    DISTANCE_NOUNS,
    FUNCTION_WORDS,
    LABELS,
    get_token_before,
    get_word_after,
    is_attributive,
    is_plural,
)
from pixeltalk.text.english.normalize.numerals import NUMBER, SCALE, pluralize, verbalize_decimal
from pixeltalk.text.tables import parse_table, parse_word_set

# "*" marks the position of the plural suffix.
_UNITS = parse_table(
    """m = meter*; g gm = gram*; l L ltr = liter*; s sec secs = second*; t = ton*; cc = C C
    in = inch*; ft = foot*; yd yds = yard*; mi = mile*; nmi = nautical mile*; ha = hectare*
    ac = acre*; au AU = astronomical unit*; ly = light year*; Å = angstrom*
    lb lbs = pound*; oz = ounce*; st = stone; mcg ug = microgram*; kgs = kilogram*; ct = carat*
    kms = kilometer*; um = micrometer*; cwt = hundredweight; floz = fluid ounce*; doz = dozen
    tsp = teaspoon*; tbsp tbs = tablespoon*; gal = gallon*; qt = quart*; pt pts = point*
    bbl = barrel*; pcs = piece*; pkg = package*; px = pixel*; MP = megapixel*; ea = each
    min mins = minute*; h hr hrs = hour*; d = day*; wk wks = week*; mo mos mth = month*
    y yr yrs = year*; msec = millisecond*; yo = year* old
    mph = mile* per hour; kph kmh kmph = kilometer* per hour; kn kt kts = knot*
    mpg = mile* per gallon; rpm = revolution* per minute; bpm = beat* per minute
    wpm = word* per minute; fps = frame* per second; dpi = dot* per inch; ppi = pixel* per inch
    ppm = part* per million; ppb = part* per billion; psi = pound* per square inch
    Hz = hertz; W = watt*; Wh = watt hour*; V = volt*; A = amp*; Ah = amp hour*; Ω = ohm*
    kΩ = kilo ohm*; MΩ = mega ohm*; mΩ = milli ohm*
    VA = volt amp*; J = joule*; N = newton*; Nm = newton meter*; Pa = pascal*; bar = bar
    eV = electron volt*; cal Cal = calorie*; hp bhp = horsepower; BTU = B T U; atm = atmosphere*
    mmHg = millimeter* of mercury; inHg = inch* of mercury; dB = decibel*; lm = lumen*; lx = lux
    mol = mole*; Sv = sievert*; Gy = gray*; Bq = becquerel*; Da = dalton*; rad = radian*
    μF uF = microfarad*; nF = nanofarad*; pF = picofarad*; mH = millihenry; mM = millimolar
    IU = international unit*; bp = basis point*; bps = bit* per second; bit = bit*
    KB kB kb = kilobyte*; MB mb = megabyte*; GB gb = gigabyte*; TB tb = terabyte*; PB = petabyte*
    EB = exabyte*; KiB = kibibyte*; MiB = mebibyte*; GiB = gibibyte*; TiB = tebibyte*
    Kb = kilobit*; Mb = megabit*; Gb = gigabit*; Tb = terabit*; MBps = megabyte* per second
    GBps = gigabyte* per second; KBps kBps = kilobyte* per second
    % pct = percent; ‰ = per mille; ° deg = degree*; ′ = foot*; ″ = inch*; °K = degree* kelvin
    °C degC = degree* celsius; °F degF = degree* fahrenheit; °N = degree* north
    °S = degree* south; °E = degree* east; °W = degree* west"""
)
_PREFIXES = parse_table(
    """p = pico; n = nano; μ = micro; m = milli; c = centi; d = deci; h = hecto; k = kilo; M = mega
    G = giga; T = tera"""
)
_TAKES_PREFIXES = parse_table(
    """m = kdcmμnp; g = kmμn; l L = hdcmμ; s = mμnp; Hz = kMGT; W = mμkMGT; Wh = mkMGT; V = mμkM
    A = mμk; Ah = m; VA = kM; J = mkMG; N = k; Pa = hkMG; bar = m; eV = kMGT; cal = k
    mol = mμn; Sv = mμ; Da = k; bps bit = kMGT"""
)
_UNITS |= {
    prefix + unit: _PREFIXES[prefix] + _UNITS[unit]
    for unit, prefixes in _TAKES_PREFIXES.items()
    for prefix in prefixes
}
# Matched case-insensitively ("12KG", "3 mbps"), except where that would match a word.
_ANY_CASE = {
    unit.lower(): name for unit, name in reversed(_UNITS.items()) if len(unit) > 2 or unit[0] == "°"
} | {unit: _UNITS[unit] for unit in "kg km cm ml mg ft lb oz hp hr".split()}
_ANY_CASE |= parse_table(
    """hz = hertz; kw = kilowatt*; kv = kilovolt*; db = decibel*; mhz = megahertz
    mwh = megawatt hour*; mbps = megabit* per second; gbps = gigabit* per second
    kbps = kilobit* per second"""
)
_AMBIGUOUS = parse_word_set("in A N J t d y st bar ac ha au um yo Ah Da ct bit rad")
_BEFORE_IN = parse_word_set("bring count fill let put take")
_LOCATION_LABELS = parse_word_set("apartment apt flat platform room route row seat suite")
_TEMPERATURES = parse_table("F = degree* fahrenheit; C = degree* celsius; K = kelvin")
_STANDALONE = parse_word_set("kg km cm mg ml oz lb mph kph kWh sqft")
_MAGNITUDES = parse_table(
    "k K = thousand; m M mn mln = million; B bn bln = billion; T tn = trillion"
)
_IRREGULAR_PLURALS = {"foot*": "feet", "inch*": "inches"}
_PERIODS = parse_word_set("s sec second min minute h hr hour day wk week mo month yr year")
_TEMPERATURE_CUES = parse_word_set("above at below to")
_DURATION_CUES = parse_word_set("after every for timeout takes took under wait waited waits within")
# A smaller unit may follow without a space: "5ft10", "1h30".
_LEADING_UNITS = parse_word_set("ft h hr hrs lb lbs m min st")
_RECIPE_UNITS = parse_table(
    "c C = cup*; T Tb tbl Tbl = tablespoon*; t ts = teaspoon*; pt pts = pint*; pkt = packet*"
)
_INGREDIENTS = parse_word_set(
    """ale almonds baking basil beans beer berries blueberries broth butter buttermilk carrots
    celery cheese chocolate cider cinnamon cocoa coffee cornmeal cornstarch cream cumin extract
    flour garlic ginger honey juice ketchup lager mayonnaise milk molasses mustard nutmeg nuts oats
    oil onion onions oregano paprika parsley peas pecans pepper powder raisins raspberries rice salt
    sauce shortening soda stock strawberries sugar syrup tomatoes vanilla vinegar walnuts water wine
    yeast yogurt"""
)
_UNIT = (
    r"(?:(?P<power>(?i:sq|cu|fl))(?:\. ?| |(?=ft|k?m\b|mi|in|oz)))?"
    r"(?P<unit>[%‰′″]|° ?[CF]\b|°?[A-Za-zμΩ]++(?!')|°)"
    r"(?P<exponent>[²³]|\^?[23](?![\d.,]\d|\w))?"
)
_POWERS = parse_table("sq ² 2 ^2 = square; cu ³ 3 ^3 = cubic; fl = fluid")


class Unit(NamedTuple):
    symbol: str
    name: str
    end: int

    def inflect_name(self, singular: bool) -> str:
        if singular:
            return self.name.replace("*", "")
        names = (_IRREGULAR_PLURALS.get(word, word) for word in self.name.split())
        return " ".join(names).replace("*", "s")


def match_unit(clause: Clause, offset: int) -> Unit | None:
    match = re.compile(_UNIT).match(clause.text, offset, clause.limit)
    if not match:
        return None
    symbol = clause.written[slice(*match.span("unit"))].replace(" ", "")
    any_case = None if symbol in ("Gal", "Min") else _ANY_CASE.get(symbol.lower())
    name = _UNITS.get(symbol) or any_case
    if name is None:
        if match["power"] and is_plural(symbol) and clause.text[match.start("unit") - 1] == " ":
            return Unit(match["power"], _POWERS[match["power"].lower()], offset + 2)
        return None
    power, end = _POWERS.get((match["power"] or "").lower()), match.end("unit")
    if match["exponent"] and name.endswith(("meter*", "foot*", "inch*", "yard*", "mile*")):
        power, end = _POWERS[match["exponent"]], match.end()
    return Unit(clause.text[offset:end], f"{power} {name}" if power else name, end)


def verbalize_quantity(number: str, unit: str) -> str | None:
    """Verbalize `number` with `unit`, which is a symbol or a full name."""
    name = _UNITS.get(unit) or (f"{unit}*" if f"{unit}*" in _UNITS.values() else None)
    return name and f"{verbalize_decimal(number)} {Unit(unit, name, 0).inflect_name(number == '1')}"


def _is_unit(text: str, start: int, end: int, unit: Unit) -> bool:
    """Whether `unit`, after the number at `text[start:end]`, is a unit in this context."""
    before, after = get_token_before(text, start), get_word_after(text, unit.end)
    symbol, lead = unit.symbol, text[max(start - 2, 0) : start]
    if not symbol[0].isalpha():
        return True
    if re.search(r"(?:[A-Z]-|[A-Z]|(?<!\d)[a-wyz])$", lead):
        return False  # part of a name: "B-52s"
    if symbol == "ac" and text[end] == "a" and re.search("[-−] ?$", lead):
        return False  # a product: "b²-4ac"
    if len(symbol) == 1 and re.match(r"[-.][A-Za-z]|&", text[unit.end : unit.end + 2]):
        return symbol == "m"  # "3 t-shirts" and "476 A.D.", but "5m-high"
    if text[end] != " " and symbol not in _LEADING_UNITS and text[unit.end :][:1].isdigit():
        return False  # part of a code: "52mg18"
    if symbol == "st":
        return bool(re.match(r" \d+ ?lb", text[unit.end :]))
    if text[end] == " ":
        if symbol == "in":
            is_final = text[unit.end : unit.end + 1] in ("", ".", ",", ")", "/")
            is_dimension = after in ("by", "x", "long", "wide", "tall", "thick", "deep")
            return before == "ft" or is_dimension or (is_final and before not in _BEFORE_IN)
        return symbol not in _AMBIGUOUS or after in ("", "of", "at", "and")
    number = text[start:end]
    if symbol == "s":
        is_plural_number = number.isdigit() and (number.endswith("0") or int(number) < 2)
        is_model = before[1:] != before[1:].lower()  # "iPhone 5s"
        is_duration = before.lower() in _DURATION_CUES and len(number) < 4
        return is_duration or not (is_plural_number or is_model)
    if symbol in ("A", "N", "J", "L"):
        return len(number) < 4 and before.lower().rstrip(".") not in _LOCATION_LABELS | LABELS
    return number + symbol not in ("2d", "3d")


def _match_magnitude(text: str, start: int, end: int) -> Span | None:
    """Match the suffix of "2M users" or "3bn", but not "room 3B" or "a 4K screen"."""
    match = re.compile(r"( ?)([A-Za-z]{1,3})\b").match(text, end)
    if not match or match[2] not in _MAGNITUDES or text[start - 1 : start].isalpha():
        return None
    is_count = (not match[1] or match[2] == "M") and is_plural(get_word_after(text, match.end()))
    if match[0] == " M" and end - start > 1 and text[start:end].isdigit():
        # An isolated value, as in a table cell. A one-digit or decimal value may be molar.
        neighbors = text[:start].rstrip()[-1:], text[match.end() :].lstrip()[:1]
        is_count = is_count or set(neighbors) <= {"", ","}
    is_screen = match[2] in "kK" and text[start:end] in ("4", "8", "401")
    is_length = match[2] == "m" and (
        get_token_before(text, start) in ("a", "the", "two")
        or get_word_after(text, match.end()) in DISTANCE_NOUNS
        or re.fullmatch(r"\d\d?,?\d{3}", text[start:end])
    )
    if len(match[2]) > 1 or (is_count and not is_screen and not is_length):
        return Span(match.start(2), match.end(), _MAGNITUDES[match[2]])
    return None


def _match_recipe_unit(text: str, offset: int) -> Unit | None:
    """Match an abbreviation that is a measure only before an ingredient: "2 c. flour"."""
    match = re.compile(r"([A-Za-z]{1,3})\.?((?: [a-z-]+){1,4})").match(text, offset)
    if not match or match[1] not in _RECIPE_UNITS:
        return None
    words = takewhile(lambda word: word == "of" or word not in FUNCTION_WORDS, match[2].split())
    is_small = not re.search(r"\d\d ?\Z", text[max(offset - 3, 0) : offset])
    if is_small and not _INGREDIENTS.isdisjoint(words):
        return Unit("recipe", _RECIPE_UNITS[match[1]], match.end(1))
    return None


def _match_implied_unit(text: str, start: int, offset: int) -> Unit | None:
    """Match a letter that is a unit only in context: "1h 30m", "bake at 350F"."""
    letter = re.compile(r"[mFCK]\b(?![-'+#])").match(text, offset)
    if not letter:
        return None
    if letter[0] == "m":
        is_time = re.search(r"\dh ?$", text[:start]) or re.match(r" ?\d+s\b", text[offset + 1 :])
        return Unit("min", "minute*", offset + 1) if is_time else None
    signed_or_exact = text[:start].endswith("-") or "." in text[start:offset]
    has_cue = get_token_before(text, start) in _TEMPERATURE_CUES
    is_temperature = has_cue or (signed_or_exact and letter[0] != "K")
    if is_temperature and (letter[0] != "K" or text[offset - 1] == " "):
        return Unit(letter[0], _TEMPERATURES[letter[0]], offset + 1)
    return None


def read_with_unit(
    clause: Clause, start: int, end: int, spoken: str, singular: bool
) -> list[Span] | None:
    """Return the number at `start:end`, read as `spoken`, and its unit; None if it has no unit."""
    text, spans = clause.text, [Span(start, end, spoken)]
    if magnitude := _match_magnitude(text[: clause.limit], start, end):
        return [Span(start, magnitude.end, f"{spoken} {magnitude.spoken}")]
    if scale := re.compile(rf" ({SCALE})\b").match(text, end, clause.limit):
        spans.append(Span(*scale.span(1), scale[1].lower()))
        end, singular = scale.end(), False
    gap = text[end : end + 1] in (" ", "-")
    offset = end + gap
    unit = (
        _match_recipe_unit(text[: clause.limit], offset)
        or _match_implied_unit(text[: clause.limit], start, offset)
        or match_unit(clause, offset)
    )
    if not unit or not _is_unit(text, start, end, unit):
        return None
    if text[end] == "-" and len(unit.symbol) == 1 and not unit.symbol.islower():
        return None  # a name, such as "133-A"
    after = unit.end + (text[unit.end : unit.end + 2] == ". ")
    name = unit.inflect_name(singular or text[end] == "-" or is_attributive(text, start, after))
    if gap:
        return [*spans, Span(end + 1, unit.end, name)]
    return [Span(start, unit.end, f"{spoken} {name}")]


@rule(r"(?:sq|cu|fl)\.? ?[a-z]+|[A-Za-z]{1,4}\b", amount=True)
def read_standalone_unit(clause: Clause, match: Match) -> Reading:
    """Read a unit that follows no number: "per kg", "in km/h"."""
    text, start = clause.text, match.start()
    before = get_token_before(text, start).lower()
    is_rate = re.match(r"/(?:h|s|hr|sec|min)\b", text[match.end() : match.end() + 5])
    has_power = match[0].startswith(("sq", "cu", "fl"))
    if not (match[0] in _STANDALONE or has_power or before == "per" or is_rate):
        return None
    unit = match_unit(clause, start)
    if not unit or unit.symbol in _AMBIGUOUS or text[start - 1 : start].isalnum():
        return None
    return [Span(start, unit.end, unit.inflect_name(before in ("per", "a", "an", "one", "each")))]


@rule(r"/ ?(?=[A-Za-zμ]|100 ?[a-z])", amount=True)
def read_rate_slash(clause: Clause, match: Match) -> Reading:
    text, (start, end) = clause.text, match.span()
    noun = get_word_after(" " + text[end:], 0)
    is_duration = noun in _PERIODS
    is_rate = (is_duration or noun in _STANDALONE) and is_plural(get_token_before(text, start))
    if not (is_rate or clause.follows_amount(start)):
        return None
    if unit := match_unit(clause, end):
        squared = re.match(r"²|\^?2\b", text[unit.end : min(unit.end + 3, clause.limit)])
        if squared:
            return [Span(start, unit.end + squared.end(), f"per {unit.inflect_name(True)} squared")]
        spoken = "each" if unit.name == "each" else f"per {unit.inflect_name(True)}"
        return [Span(start, unit.end, spoken)]
    is_noun = noun.islower() and noun not in FUNCTION_WORDS and " " not in match[0]
    return "per" if is_duration or is_noun or (not noun and text[start - 1].isalpha()) else None


@rule(rf"""(\d+) ?['′] ?-?({NUMBER})(?:"|″|''|(?<=['′]\d)\b|(?<=['′]1[01])\b)""", amount=True)
def read_feet_and_inches(clause: Clause, match: Match) -> Reading:
    feet = "foot" if match[1] == "1" else "feet"
    inches = "inch" if match[2] == "1" else "inches"
    return f"{verbalize_decimal(match[1])} {feet} {verbalize_decimal(match[2])} {inches}"


@rule(rf"""({NUMBER})(["'])(?!\w)""", amount=True)
def read_quoted_length(clause: Clause, match: Match) -> Reading:
    """Read 27" as a length, unless the quote closes a quotation."""
    text = clause.text
    if re.search(rf"(?:^|[ (]){match[2]}\w", text[: match.end(1)]) or len(match[1]) > 4:
        return None
    if not get_word_after(text, match.end()).islower() and " x " not in text:
        return None
    unit = Unit(match[2], "inch*" if match[2] == '"' else "foot*", match.end())
    singular = match[1] == "1" or is_attributive(text, *match.span())
    return f"{verbalize_decimal(match[1])} {unit.inflect_name(singular)}"


@rule(rf"""(\d+)° ?({NUMBER})['′](?: ?({NUMBER})(?:"|″|''))?(?: ?([NSEW])\b)?""")
def read_coordinate(clause: Clause, match: Match) -> Reading:
    parts = zip(match.groups(), ("degree", "minute", "second"), strict=False)
    spoken = [
        f"{verbalize_decimal(n.lstrip('0') or '0')} {u if n == '1' else pluralize(u)}"
        for n, u in parts
        if n
    ]
    return " ".join([*spoken, _UNITS[f"°{match[4]}"].split()[1] if match[4] else ""])
