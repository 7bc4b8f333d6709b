"""Inline marks that are not prose: note references, permalinks and edit links."""

import re

_SUPERSCRIPT = r"[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,4}"
_LABEL = r"(?:(?:note|nb|fn|n) ?)?(?:\d{1,4}|[a-z]|[ivx]{1,6}|[*†‡]{1,3})"
_NOTE_FRAGMENT = r"(?i)fn|ftn|note|cite|ref|bib"
_PERMALINK = r"(?i)[#¶§🔗⚓↩↑^\ufe0e\ufe0f\u200b ]+|permalink|(?:direct )?link to this \w+"
_EDIT_LINK = r"(?i)\[? ?edit(?: source| section| this page)? ?\]?"


def is_note_link(text: str, href: str) -> bool:
    """Whether a link with the content `text` refers to a footnote or a citation."""
    _, separator, fragment = href.partition("#")
    if re.fullmatch(r"\[\d{1,3}\]", text):
        return True
    if not separator:
        return False
    if re.fullmatch(rf"\[{_LABEL}\]|{_SUPERSCRIPT}|[*†‡]{{1,3}}", text):
        return True
    return bool(re.fullmatch(r"\(?\d{1,3}\)?", text) and re.search(_NOTE_FRAGMENT, fragment))


def is_control_link(text: str, href: str, *, in_heading: bool) -> bool:
    """Whether a link is a permalink mark, a note's backlink, an edit link or a skip link."""
    if re.fullmatch(_EDIT_LINK, text):
        return in_heading or "[" in text or "action=edit" in href
    if href.startswith("#") and re.match(
        r"(?i)(?:skip|jump|back) to (?:main|content|nav|top)", text
    ):
        return True
    return (in_heading or "#" in href) and bool(re.fullmatch(_PERMALINK, text))


def is_bracketed_note(text: str) -> bool:
    """Whether the content `text` of a <sup> is like "[2]" or "[citation needed]"."""
    return bool(re.fullmatch(r"(?:\[[^\[\]]{0,40}\][, ]*)+", text))


def remove_empty_brackets(text: str, mark: str) -> str:
    """Remove each `mark`, which stands for a removed link, with its separators and brackets."""
    marks = rf"{mark}(?:[,;|–\- ]{{0,3}}{mark})*+"
    removed = rf"(?:\[ ?{marks} ?\]|\( ?{marks} ?\)|{marks})"
    return re.sub(rf" ?{removed}(?=[.,;:])|{removed}", "", text)
