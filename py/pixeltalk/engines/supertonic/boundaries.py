"""Finds clause and sentence boundaries in languages other than English.

A boundary is confirmed only after a fixed lookahead, so it is independent of stream chunking.
"""

import re

from pixeltalk.text.segmenter import MAX_CLAUSE_LENGTH, Boundary

_LOOKAHEAD = 6  # characters
_CLOSERS = r"""(?:["')\]」』】〉》]|[ ]?»){0,4}+"""
_CANDIDATE = re.compile(
    rf"""(?P<stop>[.!?؟۔।॥]{{1,6}}+){_CLOSERS}[ ]
    | (?P<wide>(?:。|(?<=[\u3040-\u9fff])[!?]){{1,6}}+){_CLOSERS}[ ]?
    | [,;:،؛]{_CLOSERS}[ ] | 、[ ]? | (?<=\w)—(?=\w) | (?<=\w[ ])[—–][ ]""",
    re.VERBOSE,
)
# Abbreviations that stand before a name or a number. The rest are followed by a small letter.
_ABBREVIATIONS = frozenset(
    """art av avda bd bzw ca cap cf dhr dott dr dra ej ex fig fr hr ing lic mevr mgr mlle mm mme mr
    mrs ms no nr núm p pág prof profa sig sr sra sres srs srta st sta ste sto tel ud uds ul vol vs
    г им проф ул""".split()
)
_DOTTED_ORDINALS = frozenset("cs da de et fi hr hu lv pl sk sl tr".split())


def _classify_boundary(text: str, match: re.Match[str], lang: str) -> bool | None:
    """Return True at a sentence end, False at a clause end, and None otherwise."""
    if not match["stop"]:
        return bool(match["wide"]) or (lang == "el" and match[0][0] == ";")
    following = text[match.end() : match.end() + _LOOKAHEAD].lstrip(" \"'(«¿¡")[:1]
    if match[0] != ". ":
        return not following.islower()
    before = re.search(r"\w*\Z", text[max(match.start() - 8, 0) : match.start()])
    assert before
    word = before[0]
    is_initial = len(word) == 1 and (word.isupper() or word.islower())
    is_ordinal = word.isdigit() and len(word) < 3 and lang in _DOTTED_ORDINALS
    return (
        not (following.islower() or is_initial or is_ordinal or word.lower() in _ABBREVIATIONS)
        or None
    )


def find_boundary(text: str, start: int, lang: str, final: bool) -> Boundary | None:
    """Return the end of the clause at `start`. `final` means that no more text follows."""
    limit = start + MAX_CLAUSE_LENGTH
    for match in _CANDIDATE.finditer(text, start, limit):
        if match.end() + _LOOKAHEAD > len(text) and not final:
            return None
        if (ends_sentence := _classify_boundary(text, match, lang)) is not None:
            return Boundary(match.end(), ends_sentence)
    if len(text) > limit + _LOOKAHEAD:
        return Boundary(text.rfind(" ", start + 1, limit) + 1 or limit, False, forced=True)
    return Boundary(len(text), False) if final and start < len(text) else None
