"""Whether a line ends because it was full, or because its writer ended it."""

import re

from pixeltalk.documents.cursor import TextCursor

MAX_WRAP_WIDTH = 130  # no one wraps text wider than this
ANSI_ESCAPE = r"\x1b(?:\[[\d;]*[a-zA-Z])?"  # a terminal's codes, which take no room
_MIN_WRAP_WIDTH = 55  # a line this long may have been wrapped, at the usual widths
_MIN_COLUMN_WIDTH = 24  # and one this long in a narrow column
_FIRST_SYMBOL = "←"  # from here on: arrows, shapes and emoji, which serve as bullets

_FUNCTION_WORDS = frozenset(
    "a an and are as at be but by for from had has have her his if in into is its my nor of on or "
    "our than that the their to was were when which who with your".split()
)
_TITLES = frozenset("Capt. Col. Dr. Gen. Lt. Mr. Mrs. Ms. Mt. Prof. Rev. Sgt. vs. e.g.".split())
_SENTENCE_END = r"""[.!?…]["'”’)*_]*(?:\s|$)"""


def ends_sentence(line: str) -> bool:
    return line.rstrip("\"'”’)]*_").endswith((".", "!", "?", "…", ":"))


def ends_mid_sentence(line: str) -> bool:
    """Whether the line looks cut off in the middle of a sentence."""
    return len(line) >= _MIN_WRAP_WIDTH and not ends_sentence(line)


def is_continuation(line: str, width: int, indented: bool, cursor: TextCursor, ahead: int) -> bool:
    """Whether the line that starts `ahead` of the cursor continues `line`.

    `width` is that of the paragraph's earlier lines, if they were plainly wrapped. Most cases are
    settled by the next word, and only the others wait for more of the paragraph.
    """
    line = re.sub(ANSI_ESCAPE, "", line).rstrip()
    words = line.split()
    if not words or words[-1] in _TITLES or (line[-1] in "-‐\xad" and line[-2:-1].isalnum()):
        return True
    if words[-1] in _FUNCTION_WORDS and len(words) > 2:
        return True
    word = re.sub(ANSI_ESCAPE, "", cursor.peek(r"\S{0,20}", ahead)[:-1])
    initial = word.lstrip("\"'“‘([*_`")[:1]
    if initial.islower():
        if width or indented or len(line) >= _MIN_COLUMN_WIDTH or line[-1] in ",;.!?-–—":
            return True
        following = _peek_lines(cursor, ahead, 8, _MIN_WRAP_WIDTH)  # a sentence, or a list?
        return len(following[-1]) > _MIN_WRAP_WIDTH or _contains_sentence_end(following)
    if initial >= _FIRST_SYMBOL:
        return False
    filled = len(line) + 1 + len(word)
    if width:
        return filled >= min(_MIN_WRAP_WIDTH, 0.8 * width) and not (
            indented and ends_sentence(line)
        )
    if len(line) > MAX_WRAP_WIDTH or filled < _MIN_COLUMN_WIDTH or word.startswith("**"):
        return False
    if ends_sentence(line):
        return filled >= _MIN_WRAP_WIDTH and not indented
    if filled >= _MIN_WRAP_WIDTH and line.isupper():
        return True
    following = _peek_lines(cursor, ahead, 4, MAX_WRAP_WIDTH)
    is_prose = any(each.lstrip()[:1].islower() for each in following)
    if filled >= _MIN_WRAP_WIDTH:
        is_verse = word[:1].isalpha() and len(following) > (1 if line[-1] in ",;" else 2)
        return is_prose or (not is_verse and _contains_sentence_end(following))
    return is_prose and filled >= 0.9 * max(map(len, following))


def _contains_sentence_end(lines: list[str]) -> bool:
    return bool(re.search(_SENTENCE_END, " ".join(lines)))


def _peek_lines(cursor: TextCursor, ahead: int, count: int, width: int) -> list[str]:
    """The paragraph's next `count` lines, or as far as one that is longer than `width`."""
    line = rf"[^\n]{{0,{width}}}"
    lines = cursor.peek(rf"{line}(?:\n(?![ \t\r]*\n)\r?{line}){{0,{count - 1}}}", ahead)
    return lines.replace("\r", "").splitlines()
