"""Sports figures: win-loss records, shooting statistics and cricket scores."""

import re

from pixeltalk.text.english.normalize import context
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.numerals import verbalize_cardinal
from pixeltalk.text.english.normalize.units import match_unit
from pixeltalk.text.tables import parse_table, parse_word_set

_PAIR = r"(?<![\w./-])(\d{1,3})([-–/])(\d{1,3})(?![\w%]|[-–/.,:]\d)"
_RECORD_VERBS = parse_word_set("are finished going is now started was went were")
_RECORD_CHANGES = parse_word_set(
    "dropped drops fall falls fell improve improved improves moved moves"
)
_RECORD_SCOPE = (
    r" (?:(?:this|last|on the|for the) (?:season|year)|at home|on the road|overall|all-time"
    r"|against|in (?:\w+ ){0,2}(?:play|playoffs|postseason|conference|division|games|starts))\b"
)
_SHOT_NAMES = parse_table(
    "FT FTs = free throws; FG FGs = field goals; 3PT 3P 3FG 3pt = three pointers"
)
_SHOT_SCOPE = (
    r" (?:shooting|free throws|from (?:the (?:line|field|floor|\w+[- ]\w+ line)|three|deep))\b"
)
_BASKETBALL = r"\b(?:points|pts|rebounds|assists|shot|shooting|scored|went|made|FGs?|3PT)\b"
_CRICKET = (
    r"(?i)\b(?:at (?:tea|lunch|stumps|the close|close)|overs|innings|wickets?|declared|bowl(?:ed|er"
    r"|ing)|batting|chasing|in reply|ODI|T20)\b"
)
_SCORING_VERBS = parse_word_set(
    "are collapsed closed ended finished made posted reached recovered resumed scored slumped were"
)


def _verbalize_pair(match: Match, connector: str) -> str:
    return f"{verbalize_cardinal(int(match[1]))} {connector} {verbalize_cardinal(int(match[3]))}"


def _has_unit(clause: Clause, match: Match) -> bool:
    noun = clause.get_word_after(match)
    is_unit = noun not in ("", "in") and match_unit(clause, match.end() + 1)
    return bool(is_unit) or context.is_plural(noun)


@rule(rf"{_PAIR}(?: ({'|'.join(_SHOT_NAMES)})\b)?")
def read_shooting(clause: Clause, match: Match) -> Reading:
    """Read successes out of attempts, unlike the length in "4-6 FT"."""
    made, attempted, spoken = int(match[1]), int(match[3]), _verbalize_pair(match, "for")
    if made > attempted:
        return None
    if not match[4]:
        return spoken if re.match(_SHOT_SCOPE, clause.get_text_after(match)) else None
    if match[4] == "FT" and made != attempted and not re.search(_BASKETBALL, clause.text):
        return None
    return [Span(match.start(), match.end(3), spoken), Span(*match.span(4), _SHOT_NAMES[match[4]])]


@rule(_PAIR)
def read_record(clause: Clause, match: Match) -> Reading:
    if match[2] == "/" or _has_unit(clause, match):
        return None
    tokens = context.get_tokens_before(clause.text, match.start(), 4)
    before, earlier = tokens[:2]
    after = clause.get_text_after(match)
    is_final = clause.get_word_after(match) in context.FUNCTION_WORDS | {""}
    subject, preceding = tokens[2:] if before == "to" else tokens[1:3]
    # The first word of a sentence is capitalized whether or not it is a name.
    is_team = context.is_name(subject) and (
        preceding.isalpha() or not clause.pronouncer.is_common(subject)
    )
    is_change = before == "to" and earlier in _RECORD_CHANGES and is_final
    has_scope = re.match(_RECORD_SCOPE, after) and earlier.lower() not in ("score", "it")
    is_record = (
        re.match(r" (?:\w+ )?record\b", after)
        or (earlier == "record" and before in ("of", "is", "was", "to"))
        or (is_change and (has_scope or is_team or subject.lower() in ("they", "we")))
        or (before in _RECORD_VERBS and has_scope)
        or (before in ("are", "were", "went", "finished") and is_team and after[:1] in ",.")
    )
    return re.sub(r"\bzero\b", "oh", _verbalize_pair(match, "and")) if is_record else None


@rule(_PAIR)
def read_cricket_score(clause: Clause, match: Match) -> Reading:
    """Read runs for wickets ("187/4"), or a bowler's wickets for runs ("5/32")."""
    first, second = int(match[1]), int(match[3])
    if min(first, second) > 10 or max(first, second) <= 10 or match[0] in ("24/7", "9/11"):
        return None
    if _has_unit(clause, match) or context.is_in_equation(clause.text, match.start()):
        return None
    tokens = context.get_tokens_before(clause.text, match.start(), 3)
    has_cue = bool(re.search(_CRICKET, clause.text))
    if first < second:
        is_score = tokens[1] == "figures" or (has_cue and tokens[0] in ("took", "taking", "with"))
    else:
        verb, subject = tokens[1:] if tokens[0] in ("on", "to", "at") else tokens[:2]
        has_team = verb in _SCORING_VERBS and context.is_name(subject)
        is_score = has_cue or (has_team and match[2] == "/" and second < 10)
    return _verbalize_pair(match, "for") if is_score else None
