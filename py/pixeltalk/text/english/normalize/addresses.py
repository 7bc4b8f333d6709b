"""Street addresses in the US."""

import re

from pixeltalk.text.english.normalize.abbreviations import DOTTED_STATES, STREETS, follows_town
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, rule
from pixeltalk.text.english.normalize.context import (
    get_tokens_before,
    is_name,
    is_sentence_start,
)
from pixeltalk.text.tables import parse_table, parse_word_set

_STATES = parse_table(
    """AL = alabama; AK = alaska; AZ = arizona; AR = arkansas; CA = california; CO = colorado
    CT = connecticut; DE = delaware; FL = florida; GA = georgia; HI = hawaii; ID = idaho
    IL = illinois; IN = indiana; IA = iowa; KS = kansas; KY = kentucky; LA = louisiana; ME = maine
    MD = maryland; MA = massachusetts; MI = michigan; MN = minnesota; MS = mississippi
    MO = missouri; MT = montana; NE = nebraska; NV = nevada; NH = new hampshire; NJ = new jersey
    NM = new mexico; NY = new york; NC = north carolina; ND = north dakota; OH = ohio
    OK = oklahoma; OR = oregon; PA = pennsylvania; RI = rhode island; SC = south carolina
    SD = south dakota; TN = tennessee; TX = texas; UT = utah; VT = vermont; VA = virginia
    WA = washington; WV = west virginia; WI = wisconsin; WY = wyoming; DC = D C"""
)
# These are ambiguous after a name and a comma, so they require a ZIP code.
_AMBIGUOUS = parse_word_set("AR CT HI ID IN LA MA MD ME MS OH OK OR PA SD")
# These are not words or names, so they need no town.
_UNAMBIGUOUS_DOTTED = parse_word_set("Ariz Colo Fla Mich Minn Nebr Okla Tenn Wis Wisc Wyo")
_DOTTED_STATE = r"((?:[A-Z]\.)?[A-Z][a-z]{0,4})"
_PARTIES = parse_table("D = democrat; R = republican; I = independent")
_COMPASS = parse_table(
    """N = north; S = south; E = east; W = west; NE = northeast; NW = northwest; SE = southeast
    SW = southwest"""
)
_STREET_SUFFIXES = {
    *STREETS,
    *STREETS.values(),
    *"blvd boulevard hwy highway pkwy parkway way".split(),
}
_STREET = r" (?:(?:[A-Z][a-z]*\.?|[NS][EW]|\d+(?:st|nd|rd|th)) ){1,3}"


def is_house_number(text: str, end: int) -> bool:
    """Whether a street's name follows the number that ends at `end`."""
    street = re.compile(rf"[A-Z]?({_STREET}[A-Za-z]+)").match(text, end)
    names = street[1].split()[1:] if street else []
    return any(name.lower().rstrip(".") in _STREET_SUFFIXES and len(name) > 1 for name in names)


def is_zip_code(text: str, start: int, end: int) -> bool:
    before, earlier = (token.rstrip(",.") for token in get_tokens_before(text, start, 2))
    names = {before.lower(), f"{earlier} {before}".lower()}
    is_abbreviated = before.replace(".", "") in _STATES or before in DOTTED_STATES
    has_state = is_abbreviated or (before.istitle() and not names.isdisjoint(_STATES.values()))
    return end - start == 5 and has_state


@rule(rf"(?<![\w.-]){_DOTTED_STATE}(?=\.(?![A-Za-z]))")
def read_dotted_state(clause: Clause, match: Match) -> Reading:
    if match[1] not in DOTTED_STATES:
        return None
    text, town = clause.text, clause.get_token_before(match)
    is_vocative = (  # "Sorry, Miss."
        is_sentence_start(text, max(match.start() - len(town) - 1, 0))
        and clause.pronouncer.is_common(town.rstrip(","))
        and not clause.get_text_after(match).startswith(".,")
    )
    has_town = follows_town(text, match.start()) and not is_vocative
    is_initials = "." in match[1] and clause.get_text_after(match).startswith((". (", "., &"))
    is_state = match[1] in _UNAMBIGUOUS_DOTTED or (has_town and not is_initials)
    return _STATES[DOTTED_STATES[match[1]]] if is_state else None


@rule(rf"(?:(?<=\()|(?<=, ))([DRI])-(?:([A-Z]{{2}})\b|{_DOTTED_STATE}(?=\.)|([A-Z][a-z]+)\b)")
def read_party_and_state(clause: Clause, match: Match) -> Reading:
    """Read a legislator's affiliation: "D-Wis.", "(R-TX)", "R-Ohio"."""
    name = match[2] or match[3] or match[4]
    state = _STATES.get(DOTTED_STATES.get(name, name), name.lower())
    return f"{_PARTIES[match[1]]} of {state}" if state in _STATES.values() else None


@rule(r"([A-Z]{2})\b(?=(,? \d{5}\b)|[,.;)!?]| [a-z]|$)")
def read_state(clause: Clause, match: Match) -> Reading:
    town = clause.get_token_before(match)
    if match[1] not in _STATES or not town.istitle() or not is_name(town.removesuffix(",")):
        return None
    is_state = match[2] or (town.endswith(",") and match[1] not in _AMBIGUOUS)
    return _STATES[match[1]] if is_state else None


@rule(r"(?:[NS][EW]?|[EW])\b")
def read_compass_point(clause: Clause, match: Match) -> Reading:
    before, earlier = get_tokens_before(clause.text, match.start(), 2)
    end = match.end() + (clause.text[match.end() : match.end() + 1] == ".")
    follows_street = before.lower().rstrip(".") in _STREET_SUFFIXES and earlier[:1].isalnum()
    if follows_street and len(match[0]) == 2:
        return _COMPASS[match[0]]
    has_cue = before.isdigit() or before in ("on", "at")
    return _COMPASS[match[0]] if has_cue and is_house_number(clause.text, end) else None
