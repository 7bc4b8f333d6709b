"""Headings that have no markup, and the chapters that a document's headings give."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pixeltalk.documents.event_builder import Section

CHAPTER_LEVEL = 2
UNMARKED_LEVEL = 7  # below every level that markup can give

_DIVISIONS = frozenset("act book canto chapter letter part scene stave volume".split())
_PARTS = frozenset(
    "afterword appendix conclusion epilogue foreword introduction preface prologue".split()
)
_DIGITS = "one|two|three|four|five|six|seven|eight|nine"
_NUMBER = (
    rf"\d+|[ivxlc]+|(?:the )?(?:{_DIGITS}|ten|eleven|twelve|first|second|third|last"
    rf"|\w+(?:teen|ty|th))(?:[- ](?:{_DIGITS}))?"
)


class Chapter(NamedTuple):
    title: str
    start: int


def is_chapter_heading(line: str) -> bool:
    """Whether a line reads like "Chapter 4", "PART TWO: The Sea", "Epilogue" or "XII"."""
    first, _, remainder = line.strip().partition(" ")
    word = first.rstrip(".:").lower()
    if len(line) > 100 or not first[:1].isupper():
        return False
    if word in _DIVISIONS:
        return bool(re.match(rf" *(?i:{_NUMBER})(?:$|[.:—–]| +[-–—A-Z\"“‘])", remainder))
    if word in _PARTS:
        return len(remainder) < 3 or first[-1] == ":" or remainder[0] in "-–—"
    return not remainder and not first.rstrip(".").strip("IVXL")


def is_title_line(line: str) -> bool:
    """Whether a line that stands alone is in capitals or title case, and is no sentence."""
    words = line.split()
    return (
        len(line) <= 70
        and words[0][0].isupper()
        and words[-1][-1].isalnum()
        and ":" not in line
        and not any(word.islower() for word in words if len(word) > 4)
        and not words[-1].islower()
    )


def get_title(section: Section) -> str:
    return " ".join(section.text_prefix.split())


def build_chapters(sections: Sequence[Section]) -> list[Chapter]:
    """The top two levels of heading, or as many as it takes to divide the document."""
    levels = sorted(section.level for section in sections if section.level)
    deepest = max([CHAPTER_LEVEL, *levels[:2]])
    chapters = []
    for index, section in enumerate(sections):
        if 0 < section.level <= deepest:
            title = get_title(section)
            for below in sections[index + 1 : index + 2]:
                if below.level == UNMARKED_LEVEL > deepest and len(title.split()) <= 2:
                    title += " " + get_title(below)  # "Chapter 4", with its name on the next line
            chapters.append(Chapter(title, section.block.start))
    return chapters
