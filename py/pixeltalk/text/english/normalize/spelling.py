"""Letter sequences: words, single letters, initials, camelCase and line-end hyphenation."""

import re

from pixeltalk.text.characters import VARIABLE_A, strip_accents
from pixeltalk.text.english.normalize import abbreviations, capitals, context
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.pronounce.endings import add_s
from pixeltalk.text.english.pronounce.letters import LETTER_NAMES
from pixeltalk.text.tables import parse_phone_table, parse_word_set

_MAX_WORD_LENGTH = 40
_PARTS = r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|(?:Ma?c(?=[A-Z][a-z]))?[A-Z]?[a-z]+"
_INTERJECTION = r"h+m+|m{3,}|m+h+m+|s+h+|ps+t|br{2,}|gr{2,}|z{3,}|tsk|pf+t|nth"
_CONTRACTED = parse_word_set("bout cause em til tis twas twere")
# The dictionary lists these as unrelated words.
_PREFIX_PHONES = parse_phone_table("re R IY2, de D IY2, un AH2 N, bi B AY2, mis M IH2 S, co K OW2")
_AFTER_LETTER_A = parse_word_set("and are as at for has in is of on or through to was with")
_ENDINGS = parse_word_set(
    "able al ed en er ers es est ful ic ing ion ism ist less ly ment ness ted ter ting"
)
_CODE_HEADS = parse_word_set("as at by do go in is my no of on to")
_COMPOUND_HEADS = parse_word_set(
    "all cross ex full half high ill long low one part self short well"
)


def _is_letter_a(text: str, start: int, end: int) -> bool:
    adjacent, rest = text[start - 1 : start], text[end : end + 5]
    before, after = context.get_token_before(text, start), context.get_word_after(text, end)
    if rest.startswith(("..", "—", "--")):
        return False  # "I'm a—"
    if adjacent.isalnum() or adjacent in (*"&/⌘⌥⌃⇧",) or re.match(r" [-+*/=<>×&→] ", rest):
        return True
    if re.match(r" (?:[≠≤≥≈÷−∈∉∩∪⊂⊆⇒·^]|[-+*<>=!:]=|\*\*|<>|<<|>>|&&|\|\|) ", rest):
        return True
    if text[start] == "a":
        if adjacent == "-" or re.match(r"-[a-z]{2}", rest):
            return False  # "once-a-day", "a-ha"
        return after in ("and", "or", "is") or not re.match(r"""["'_*]* \S""", rest)
    is_hyphenated = adjacent == "-" and not before.endswith("--")
    if is_hyphenated or after in _AFTER_LETTER_A or not re.match(r" [^ ,.;:)]", rest):
        return True
    is_label = before.lower() in context.LABELS or before in ("an", "from", "straight", "the")
    return (is_label and not after.isupper()) or (before.isdigit() and after.islower())


def _read_single_letter(text: str, start: int, end: int) -> str:
    letter, adjacent = text[start], text[start - 1 : start] + text[end : end + 1]
    if letter in "aA":
        return "A" if _is_letter_a(text, start, end) else "a"
    if letter in "iI":
        is_code = re.search(r"[\d/&]", adjacent) or re.match(r"-\d", text[end : end + 2])
        return "I" if is_code else "i"
    if letter == "n" and "'" in adjacent:
        return "and"  # "rock 'n' roll"
    follows_name = letter == "v" and context.is_name(context.get_token_before(text, start))
    if follows_name and context.get_name_after(text, end):
        return "versus"
    return letter.upper()


def _is_initialism(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]`, which is not all upper case, is spelled."""
    part, adjacent = text[start:end], text[start - 1 : start] + text[end : end + 1]
    is_symbol = len(part) == 2 and part.istitle()
    if is_symbol and re.match("[₀-₉]|[²³⁴]?[⁺⁻](?![¹²³])", text[end : end + 3]):
        return True  # a chemical element
    if part in capitals.VARIABLE_PRODUCTS and text[start - 1 : start].isdigit():
        return True  # a product of variables
    if len(part) < 3 and len(adjacent) == 2 and adjacent.isdigit() and part not in _CODE_HEADS:
        return True  # within a code: "7eg4"
    if part.lower() not in capitals.INITIALISMS:
        return part.lower() in capitals.CODE_INITIALISMS and bool(re.search("[A-Za-z_]", adjacent))
    is_noun = part == "id" and re.search(r"(?:\b|super)ego\b", text)
    return not is_noun and (part != "Io" or bool(re.search("[A-Za-z_]", adjacent)))


def _read_part(clause: Clause, start: int, end: int) -> str:
    """Read one camelCase component, which may be an initialism with a plural "s"."""
    part = clause.text[start:end]
    if len(part) == 1:
        return part.upper()
    if part.isupper():
        is_spelled = capitals.is_spelled(clause, start, end)
        return part if is_spelled else _normalize_word(clause, start, end)
    if _is_initialism(clause.text, start, end):
        return f"{part[:-1].upper()}'s" if part[2:].endswith("s") else part.upper()
    if re.fullmatch("[B-DF-HJ-LN-TV-Z]s", part):
        return f"{part[0]}'s"
    if part[:-1].isupper() and len(part) > 2:
        return f"{part[:-1]}'s" if capitals.is_spelled(clause, start, end - 1) else part.lower()
    if not re.search("[aeiouy]", part.lower()) and not re.fullmatch(_INTERJECTION, part.lower()):
        if part.endswith("s") and part[:-1] in ("pdf", "tv", "pc", "cd", "dvd", "llm"):
            return f"{part[:-1].upper()}'s"
        return part.lower() if part in ("Ng", "Ms", "Mc") else part.upper()
    return _normalize_word(clause, start, end)


def _normalize_word(clause: Clause, start: int, end: int) -> str:
    word = strip_accents(clause.written[start:end]).lower()
    if re.search(r"([a-z])\1\1", word) and not clause.pronouncer.is_known(word):  # "sooo"
        shorter = [re.sub(r"([a-z])\1\1+", replacement, word) for replacement in (r"\1", r"\1\1")]
        candidates = shorter if len(shorter[0]) < 3 else shorter[::-1]
        word = next(filter(clause.pronouncer.is_common, candidates), word)
    step = _MAX_WORD_LENGTH if len(word) <= _MAX_WORD_LENGTH else _MAX_WORD_LENGTH // 2
    return " ".join(word[index : index + step] for index in range(0, len(word), step))


def read_letters(clause: Clause, start: int, end: int) -> list[Span]:
    """Read letters, split at case changes unless they form a listed name ("YouTube")."""
    letters = clause.text[start:end]
    parts = list(re.compile(_PARTS).finditer(clause.text, start, end))
    if len(parts) > 1:
        may_be_name = len(letters) > 3 and not letters[-2:].isupper()
        is_surname = re.fullmatch(r"Ma?c[A-Z][a-z]+", letters)
        if is_surname or (may_be_name and clause.pronouncer.is_known(letters)):
            return [Span(start, end, _normalize_word(clause, start, end))]
        is_identifier = parts[0][0] in _CODE_HEADS  # "isOk"
        if len(letters) < 5 and all(len(part[0]) < 3 for part in parts) and not is_identifier:
            return [Span(start, end, letters.upper())]  # "IoT", "pH", "NaCl"
    return [Span(*part.span(), _read_part(clause, *part.span())) for part in parts]


@rule(r"([A-Za-z]+)((?:'[A-Za-z]+)*)")
def read_word(clause: Clause, match: Match) -> Reading:
    text, (start, end) = clause.text, match.span(1)
    ending = match[2].lower()
    if ending not in ("", "'s") and not (match[1].isupper() and ending == "'d" and end - start > 2):
        if match.end() - start <= _MAX_WORD_LENGTH:
            return _normalize_word(clause, *match.span())  # "don't", "O'Brien"
        ending = ""
    if expanded := abbreviations.expand_abbreviation(text, start, end):
        spans = [Span(start, end, expanded)]
    elif end - start == 1:
        is_letter = ending or clause.written[start] in VARIABLE_A
        spoken = match[1].upper() if is_letter else _read_single_letter(text, start, end)
        spans = [Span(start, end, spoken)]
    elif ending and match[1] in ("IT", "WHO", "LET", "HE"):
        return match[0].lower()
    elif match[0].lower() in _PREFIX_PHONES and re.match(r"-\n?[A-Za-z]", text[end : end + 3]):
        return [Span(start, end, match[0].lower(), _PREFIX_PHONES[match[0].lower()])]
    else:
        spans = read_letters(clause, start, end)
    last = spans.pop()
    spoken = last.spoken if "'" in last.spoken else last.spoken + ending
    return [*spans, Span(last.start, end + len(ending), spoken)]


@rule(r"(?:[A-Za-z]|Ph)(?:\.[A-Za-z])+(?:\.?'s|\.s)?(?![A-Za-z])")
def read_initials(clause: Clause, match: Match) -> Reading:
    """Read dotted initials such as "U.S.A.", "e.g." and "Ph.D."."""
    key = match[0].lower()
    if key in abbreviations.LEADING:
        return abbreviations.LEADING[key]
    letters, apostrophe, _ = match[0].partition("'")
    if letters[-3:-2].isupper() and letters.endswith(".s"):
        letters, apostrophe = letters[:-1], "'"
    return letters.replace(".", "").upper() + ("'s" if apostrophe else "")


@rule(r"([A-Za-z]{1,20})(-?)\n([a-z]{1,20}(?:'s)?|[A-Z]{2,20})(?![A-Za-z])")
def read_broken_word(clause: Clause, match: Match) -> Reading:
    """Join a word hyphenated at a line end, unless it is a compound such as "well-known"."""
    text, (start, end), is_known = clause.text, match.span(), clause.pronouncer.is_known
    head, tail = (strip_accents(clause.written[slice(*match.span(g))]).lower() for g in (1, 3))
    stem, is_soft = tail.removesuffix("'s"), not match[2]
    are_words = is_known(head) and is_known(stem) and len(stem) > 1
    if is_known(head + stem):
        is_closed = clause.pronouncer.is_common(head + stem) and stem not in ("term", "time")
        is_chained = "-" in (text[start - 1 : start], text[end : end + 1])
        is_compound = are_words and (is_chained or (head in _COMPOUND_HEADS and not is_closed))
    else:
        is_suffix = stem in _ENDINGS
        is_compound = (are_words and not is_suffix) or len(head) == 1 or stem in ("and", "or", "to")
    return head + tail if is_soft or not is_compound else None


@rule(r"(?<![\w.])'([A-Za-z]{1,5})\b(?!')|(?<=\S)'s\b")
def read_apostrophe(clause: Clause, match: Match) -> Reading:
    """Read an elision ("'em"), or a possessive after a rule or lexicon match ("Jr.'s")."""
    if match[1] and match[1] != "s":
        word = match[1].lower()
        return [Span(*match.span(1), word)] if word in _CONTRACTED else None
    if not clause.words or clause.words[-1].end < match.start() - 1:
        return None
    last = clause.words[-1]
    if "'" not in last.word:
        last.word += "'s"
        last.end, last.written = match.end(), ""
        last.phones = last.phones and add_s(last.phones)
    return ""


@rule(r"(?<![\w-])(?:([A-Za-z])['-]|([ijkN]))th\b(?!-)")
def read_letter_ordinal(clause: Clause, match: Match) -> Reading:
    """Read the ordinal of a variable: "n-th", "kth"."""
    letter = (match[1] or match[2]).lower()
    return [Span(*match.span(), f"{letter}th", (*LETTER_NAMES[letter], "TH"))]
