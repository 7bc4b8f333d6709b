"""Queries on the tokens around an offset, and the word lists that they use."""

import re

from pixeltalk.text.tables import parse_table, parse_word_set

# Words that often open a sentence, and are never the rest of a name.
OPENERS = parse_word_set(
    """a about after again all also although an and another any anyone anyway are as at be because
    before both but by can could did do does don't during each either even every everyone
    everything finally for from had has have he he'd he's hello her here here's his how however i
    i'd i'll i'm i've if in instead is it it's its just later let let's many maybe meanwhile more
    most much my neither never next no nobody none nor not nothing now of oh on once one only or
    other others our perhaps please she she'd she's should since so some someone something
    sometimes soon still such thank thanks that that's the their then there there's therefore these
    they they'll they're they've this those though thus to today tomorrow unfortunately unless
    until was we we'll we're we've were what what's when where whether which while who why with
    without would yes yesterday yet you you'll you're you've your"""
)
FUNCTION_WORDS = (OPENERS - {"one", "other", "more"}) | parse_word_set(
    """above across against ago along among apiece around away back been behind below between down
    him into like may me might must near off out over per plus than them through under up us versus
    will within"""
)
MONTHS = (
    "january february march april may june july august september october november december".split()
)
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
CALENDAR = {name[:length]: name for name in MONTHS + WEEKDAYS for length in (3, 9)} | parse_table(
    "sept = september; tues = tuesday; weds = wednesday; thur thurs = thursday"
)
# Nouns that take a number or a letter as a name: "chapter IV", "plan B".
LABELS = parse_word_set(
    """act annex appendix article book canto category chapter class column episode exhibit figure
    gate grade group item lesson level model option page part phase plan point question round
    scene schedule season section series stage step table team tier title type unit vitamin
    volume war"""
)
DETERMINERS = parse_word_set("a an her his its my our the their this your")
_IRREGULAR_VERBS = parse_word_set("bought came felt got left lost made paid spent took went")
_IRREGULAR_PLURALS = parse_word_set(
    "aircraft cattle children deer feet fish men mice people personnel police sheep staff women"
)
_NOT_PLURALS = parse_word_set(
    """always becomes begins brings comes ends gives goes looks makes marks means news perhaps
    remains says seems series starts suggests takes towards whereas"""
)
_COUNTS = parse_word_set(
    """both dozen eight eleven few fifteen fifty five forty four many multiple nine seven several
    six ten these thirty those three twelve twenty two x ×"""
)
# Verbs with an indirect object, after which "her" is not a determiner.
_GIVING_VERBS = parse_word_set(
    """award awarded bring brought charge charged charges cost costing costs earn earned earns fine
    fined gave give given gives giving hand handed lend lent loan loaned offer offered offers owe
    owed owes paid pay paying pays save saved saves send sends sent tip tipped wired won"""
)
# Words that follow an amount without being modified by it.
_NOT_HEADS = parse_word_set(
    """adds apart buys covers equals extra farther fewer further gets heavier higher keeps last
    leaves less lighter longer lower more pays puts saves shorter sounds works worth"""
)
# Plurals that a measure modifies ("400g cans"), unlike a substance ("400g tomatoes").
_SIZED_NOUNS = parse_word_set(
    """bags bars batteries blocks bolts bottles boxes bulbs cables cans capsules cartons chargers
    containers cubes cups doses drives dumbbells engines files glasses intervals jars jugs lengths
    loaves nails packages packets packs panels pieces pills pipes plates portions pots sachets sacks
    screens screws servings slices speakers steaks sticks tablets tanks tins tubes tubs vials
    weights wheels"""
)
# Plurals after which "m" is meters, not million.
DISTANCE_NOUNS = parse_word_set(
    """cables champions cliffs events finals heats hurdles laps lengths medals peaks pools races
    records relays repeats reps ropes runners runs semifinals sprinters sprints swims titles towers
    walls waves"""
)
CITATIONS = r"(?:\[\d{1,3}\]){1,6}"
_MAX_TOKEN_LENGTH = 24
_OPENING = "\"'(["
_NEXT_WORD = re.compile(r"""[ \n]["(]?([A-Za-z]+(?:'[a-z]+)?)""")


def get_tokens_before(text: str, offset: int, count: int) -> list[str]:
    """Return the `count` tokens before `offset`, nearest first, padded with ""."""
    tokens = text[max(offset - _MAX_TOKEN_LENGTH * count, 0) : offset].split()[: -count - 1 : -1]
    return [token.lstrip(_OPENING) for token in tokens] + [""] * (count - len(tokens))


def get_token_before(text: str, offset: int) -> str:
    tokens = text[max(offset - _MAX_TOKEN_LENGTH, 0) : offset].rsplit(None, 1)
    return tokens[-1].lstrip(_OPENING) if tokens else ""


def get_word_after(text: str, offset: int) -> str:
    """Return the word after the space at `offset`, or ""."""
    match = _NEXT_WORD.match(text, offset)
    return match[1] if match else ""


def get_name_after(text: str, offset: int) -> str:
    """Return the name after the abbreviation that ends at `offset`, or ""."""
    word = get_word_after(text, offset + (text[offset : offset + 1] == "."))
    return word if word[:1].isupper() and word.lower() not in OPENERS else ""


def is_sentence_start(text: str, offset: int) -> bool:
    return get_token_before(text, offset).rstrip("\"')]")[-1:] in ("", ".", "!", "?", ":")


def is_name(token: str) -> bool:
    """Whether `token` is capitalized and is not a function word."""
    return token.isalpha() and token[0].isupper() and token.lower() not in FUNCTION_WORDS


def is_plural(word: str) -> bool:
    if not word.islower() or word in FUNCTION_WORDS or word in _NOT_PLURALS:
        return False
    is_regular = word.endswith("s") and not word.endswith(("ss", "us", "is", "'s"))
    return is_regular or word in _IRREGULAR_PLURALS


def is_label(token: str) -> bool:
    """Whether `token` is one of `LABELS`, or its plural."""
    return token.lower() in LABELS or token.lower().removesuffix("s") in LABELS


def _precedes_plural(text: str, offset: int) -> bool:
    """Whether the noun phrase at `offset` ends in a plural within three words."""
    for _ in range(3):
        word = get_word_after(text, offset)
        if not word or word in FUNCTION_WORDS or is_plural(word):
            return is_plural(word)
        offset += len(word) + 1
    return False


def is_attributive(text: str, start: int, end: int, *, is_price: bool = False) -> bool:
    """Whether the amount at `start:end` is attributive, and so singular: "a $5 bill"."""
    before, earlier = (token.lower() for token in get_tokens_before(text, start, 2))
    noun = get_word_after(text, end)
    if not noun or noun.lower() in FUNCTION_WORDS:
        return False
    if before in ("a", "an"):
        return True
    if noun in _NOT_HEADS or (before == "her" and earlier in _GIVING_VERBS):
        return False
    if noun in _SIZED_NOUNS or noun in DISTANCE_NOUNS or (is_price and is_plural(noun)):
        return True
    is_counted = before in _COUNTS or re.fullmatch(r"\d\d?[x×]?", before)
    if is_counted and _precedes_plural(text, end):
        return True
    is_verb = noun.endswith(("ed", "s")) or noun in _IRREGULAR_VERBS
    is_determined = before in DETERMINERS or before in ("one", "each", "every")
    return is_determined and noun.islower() and not is_verb


def is_in_equation(text: str, offset: int) -> bool:
    """Whether only numbers, signs and single letters separate `offset` from an equals sign."""
    terms = r"(?:[^A-Za-z,;:=.]|\.\d|(?<![A-Za-z])[a-z](?![A-Za-z])){0,40}"
    ahead = re.compile(rf"{terms}(?:[=≠≤≥≈]| [<>] |equals)").match(text, offset)
    behind = "=" in text[:offset] and re.fullmatch(terms, text[:offset].rpartition("=")[2])
    return bool(ahead or behind)
