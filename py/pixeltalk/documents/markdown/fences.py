"""Where fenced code starts and stops.

Outside full Markdown this allows for how language models write fences, and for tildes that are
only an ornament. A mistake either way would hide all the text after it.
"""

from pixeltalk.documents.cursor import TextCursor, match_prefix

_MAX_TILDE_FENCE_LENGTH = 20_000
# A line with program syntax, or a short command such as "npm install".
_CODE_LINE = r".*(?:[={}<>\\|]|\w[(_]\w|\(\))|\s*(?:[$#] |[a-z][\w-]*(?: \S*\w){0,2}\s*$)"
_CONTAINER_MARKERS = r"[ \t>*+\-\d.)]{0,40}"


class Fence:
    def __init__(self, line: str, is_strict: bool) -> None:
        self._marks = match_prefix("`+|~+", line)
        self._lenient = not is_strict and line[0] == "`"
        self._may_nest = self._lenient and line.strip("`\n ") in ("md", "markdown")
        self.has_inline_content = len(line.split()) > 1  # more than a language name
        self.is_math = line.strip("`~ \t\n") == "math"
        self._depth = 1
        self._is_indented = (
            True if is_strict else None
        )  # whether the code respects its item's column

    def contains_line(
        self, margin: str, remainder: str, quote_depth: int, item_column: int
    ) -> bool:
        """Whether the line `margin + remainder` is inside the fence's quotation and list item.

        Language models often leave an item's code unindented. The first line shows if they did.
        """
        if margin.count(">") < quote_depth:
            return False
        if not item_column or remainder == "\n" or remainder.startswith(("```", "~~~")):
            return True
        indent = len(margin.split(">")[quote_depth].expandtabs(4)) - bool(quote_depth)
        if self._is_indented is None:
            self._is_indented = indent >= item_column
        return indent >= item_column or not self._is_indented

    def consume_line(self, line: str) -> bool:
        """Take the fence's next line, and say whether it is the last."""
        line = line.strip(" \t>")
        code = line.rstrip(self._marks[0])
        if line.endswith(self._marks) and (self._lenient or not code):
            self._depth -= 1
        elif self._may_nest and line.startswith(self._marks):
            self._depth += 1
        return not self._depth


def match_fence(cursor: TextCursor, ahead: int, is_strict: bool) -> Fence | None:
    """The fence opened by a line that starts with three backticks or tildes."""
    line = cursor.peek(r"[^\n]{0,1000}", ahead)
    if line[0] == "`":
        opens = "`" not in line.lstrip("`")
    else:
        opens = is_strict or _is_tilde_fence(cursor, line, ahead + len(line))
    return Fence(line, is_strict) if opens else None


def _is_tilde_fence(cursor: TextCursor, line: str, next_line_start: int) -> bool:
    """Whether the tildes in `line` enclose code. Otherwise they separate scenes."""
    if not match_prefix(r"~~~(?:[a-z][\w+#-]*)?\s*\n", line):
        return False
    next_line = cursor.peek(r"\r?[^\n]{0,200}", next_line_start).strip()
    has_language = bool(line.strip("~ \t\n"))
    if not next_line or not (has_language or match_prefix(_CODE_LINE, next_line)):
        return False
    return bool(cursor.find("~~~", next_line_start, _MAX_TILDE_FENCE_LENGTH))


def has_nested_fence(cursor: TextCursor, ahead: int) -> bool:
    """Whether only list and quotation markers separate `ahead` from three backticks or tildes."""
    prefix = cursor.peek(_CONTAINER_MARKERS + "[`~]{0,2}", ahead)
    return prefix.endswith(("```", "~~~"))


def match_trailing_fence(cursor: TextCursor) -> Fence | None:
    """A fence that opens at the end of a line of text."""
    language = r"[\w+#-]*" if cursor.peek_behind(2) == ": " else r"\w[\w+#-]*"
    line = match_prefix(rf"```{language} *\n", cursor.peek(r"`{1,3}[\w+#-]{0,20} {0,4}"))
    return Fence(line, is_strict=False) if line else None
