"""Detects LaTeX formulas in plain text and Markdown, and emits their reading.

The delimiters are ambiguous: `$` is also a currency sign and a shell sigil, and `\\[` is also a
Markdown escape. A span is a formula only if both its delimiters and its content fit one.
"""

from pixeltalk.documents.cursor import TextCursor, compile_pattern, match_prefix
from pixeltalk.documents.event_builder import EventBuilder
from pixeltalk.documents.math import read_latex, read_subscript, read_superscript
from pixeltalk.text.events import Run

MAX_DISPLAY_LENGTH = 20_000
BASE_LENGTH = 120  # characters before a superscript or subscript that decide its reading
_MAX_INLINE_LENGTH = 400

_LINE_BREAK = r"\n(?![ \t\r>]*\n)"  # a blank line terminates the search
_TEXT_GROUP = r"\\(?:text[a-z]{0,2}|mathrm|mbox)\{[^{}$\n]{0,200}"
_TWO_WORDS = r" [A-Za-z]{3,20} [A-Za-z]{3,20} "
_INLINE_BODY = (
    rf"(?:{_TEXT_GROUP}|(?!{_TWO_WORDS})[^$\n\\]|\\[^\n]?|{_LINE_BREAK}){{0,{_MAX_INLINE_LENGTH}}}"
)
_DISPLAY_BODY = rf"(?:[^$\n\\]|\\[^\n]?|\$(?=[^$])|{_LINE_BREAK}){{0,{MAX_DISPLAY_LENGTH}}}+\$?"

_FUNCTION = r"(?:(?:arc)?(?:sin|cos|tan)h?|sec|csc|cot|log|exp|lim|min|max|mod|det|gcd|lcm)\b"
_WORD = rf"(?!{_FUNCTION})(?:[^\W\d_]{{3,}}|(?:or|to|of|in|is|it|if|on|vs)\b)"
_PRICE_PREFIX = r"\$[\d,.]{0,20}[kKMB]?[.,;:!?)]{0,2}(?:(?<![.?])\s[A-Za-z]{0,6})?"
_PRICE = rf"\$[\d,.]*\d[kKMB]?[,;:!)]*(?:[.?]\s|\s{_WORD})"
_BARE_SCRIPT = r"([\^_])(\w|\{[-+\w]+\})"  # its base precedes the formula, as in "CO$_2$"
_ORDINAL_OR_PLURAL = ("", "th", "st", "nd", "rd", "s")
_UNDELIMITED_COMMANDS = ("frac", "dfrac", "tfrac", "sqrt", "binom", "boxed")
_ENVIRONMENT = (
    r"\\begin\{(?:equation|align(?:ed)?|gather|multline|eqnarray|cases|[pbv]?matrix)\*?\}"
)


def scan_formula(cursor: TextCursor, builder: EventBuilder) -> bool:
    """Consume the formula opened by the `$` or backslash at the cursor, if there is one."""
    match = _match_dollars(cursor) if cursor.character == "$" else _match_backslash(cursor)
    if not match:
        return False
    length, delimiter_length = match
    latex = cursor.peek_ahead(length - delimiter_length)[delimiter_length:]
    if builder.kind == "quote":
        latex = compile_pattern(r"\n[ \t\r>]*").sub("\n", latex)
    separator = " " * _starts_token(cursor.peek("[A-Za-z]{0,2}", length))
    script = compile_pattern(_BARE_SCRIPT).fullmatch(latex)
    if script and cursor.peek_behind(1).isalnum():
        read_script = read_superscript if script[1] == "^" else read_subscript
        if suffix := read_script(cursor.peek_behind(BASE_LENGTH), script[2].strip("{}")):
            emit_reading(cursor, builder, length, suffix, is_suffix=True)
            return True
    reading = read_latex(latex)
    emit_reading(cursor, builder, length, reading and reading + separator)
    return True


def emit_reading(
    cursor: TextCursor,
    builder: EventBuilder,
    length: int,
    reading: str | None,
    *,
    is_suffix: bool = False,
) -> None:
    """Consume `length` characters. Speak `reading` for them, or report them if it is None.

    With `is_suffix`, no space is inserted between the preceding text and `reading`.
    """
    separator = "" if is_suffix or cursor.peek_behind(1) in " \n\r([\"'“‘" else " "
    span = cursor.take_skipped(length)
    if reading is None:
        builder.emit_skipped(span)
        reading, separator = "", " "
    reading = separator + reading
    # A run as long as its span would be mapped to the source character by character.
    if reading:
        builder.emit_run(Run(" " * (len(reading) == length) + reading, span.start, span.end))


def _match_dollars(cursor: TextCursor) -> tuple[int, int] | None:
    """The lengths of the formula and of each delimiter."""
    previous = cursor.peek_behind(1)
    if previous in ("$", "\\"):
        return None
    if cursor.peek(r"\$") == "$$":
        return _match_display_dollars(cursor)
    if match_prefix("[A-Za-z0-9]", previous) and cursor.peek("", 1) not in "^_\\":
        return None  # "US$5", unlike "m$^2$"
    if match_prefix(_PRICE, cursor.peek(_PRICE_PREFIX)):
        return None
    body = cursor.peek(_INLINE_BODY, 1)
    if body[-1] != "$" or not _is_inline_formula(body[:-1]):
        return None
    following = cursor.peek("[A-Za-z]{0,2}", 1 + len(body))
    if _starts_token(following) and not match_prefix(r"[\^_][\w{]|\d*\^?\\[A-Za-z]", body):
        return None  # the second sign opens a price or a variable, unlike in "$\pm$2"
    return 1 + len(body), 1


def _starts_token(following: str) -> bool:
    """Whether the text after a formula starts a name or number, as opposed to a suffix."""
    return following[:-1] not in _ORDINAL_OR_PLURAL or bool(
        match_prefix("[A-Za-z0-9{(]", following[-1])
    )


def _match_display_dollars(cursor: TextCursor) -> tuple[int, int] | None:
    if match_prefix(r"[$,.)]", cursor.peek("", 2)):
        return None  # a price rating
    body = cursor.peek(_DISPLAY_BODY, 2)
    if not body.endswith("$$") or not _contains(r"[\w\\]", body) or _is_prose(body[:-2]):
        return None
    return 2 + len(body), 2


def _is_inline_formula(body: str) -> bool:
    if len(body) == 1:
        return body.isalnum() or body in "+-=<>"
    if body[0].isspace() or body[-1].isspace():
        # "$ x + 1 $" is a formula, but "$5 or $", "$a = $" and "5 $ or 6 $" are not.
        is_padded = body[0] == body[-1] == " "
        if not is_padded or not match_prefix(r" [A-Za-z] \Z|(?s:.*)[\\^_=+<>]", body):
            return False
    is_fragment = _contains(r"\A\s*[),;:/]|(?<![\^_\\])[-+*/=(,;:–—]\s*\Z", body)
    return _contains(r"[\w\\]", body) and not is_fragment and not _is_prose(body)


def _match_backslash(cursor: TextCursor) -> tuple[int, int] | None:
    """The lengths of the formula and of each delimiter."""
    opening = cursor.peek(r"\\[a-z]{0,5}")
    if opening == r"\(":
        return _match_brackets(cursor, ")", _MAX_INLINE_LENGTH)
    if opening == r"\[":
        return _match_brackets(cursor, "]", MAX_DISPLAY_LENGTH)
    if opening == r"\begin{":
        begin = match_prefix(_ENVIRONMENT, cursor.peek(r"\\begin\{[a-z*]{0,20}"))
        length = begin and cursor.find(r"\end" + begin[6:], len(begin), MAX_DISPLAY_LENGTH)
        return (length, 0) if length else None
    if opening[-1] == "{" and opening[1:-1] in _UNDELIMITED_COMMANDS:
        return _match_arguments(cursor, len(opening) - 1)
    return None


def _match_brackets(cursor: TextCursor, closer: str, max_length: int) -> tuple[int, int] | None:
    delimiters = "()" if closer == ")" else r"\[\]"
    character = rf"[^\\\n]|\\(?:[^\n{delimiters}]|(?=\n))|{_LINE_BREAK}"
    body = cursor.peek(rf"(?:{character}){{0,{max_length}}}+\\?", 2)
    if not body.endswith("\\" + closer):
        return None
    content = compile_pattern(r"\\[^A-Za-z]").sub("", body[:-2])
    if not content.strip() or _is_prose(content):
        return None
    if closer == "]" and not _contains(r"\A\s|[\\^_=+<>*/]|\w - \w", content):
        return None  # an escaped citation, such as \[1\]
    return 2 + len(body), 2


def _match_arguments(cursor: TextCursor, name_length: int) -> tuple[int, int] | None:
    """Match a command without delimiters, up to the end of its last brace group."""
    arguments = cursor.peek(rf"[^\n]{{0,{_MAX_INLINE_LENGTH}}}", name_length)
    depth = 0
    for index, character in enumerate(arguments):
        if not depth and character != "{":
            return name_length + index, 0
        depth += (character == "{") - (character == "}")
    return None


def _is_prose(content: str) -> bool:
    if _contains(r"\\[A-Za-z]", content):
        return False
    if _contains("[=^]", content):  # "speed = distance / time" has no two adjacent words
        return _contains(rf"(?<!\S){_WORD}\s+{_WORD}", content)
    if len(content.split()) == 1:  # "abc" and "ABCD" are products of variables
        return bool(match_prefix(rf"\s*(?![a-z]{{3}}\b|[A-Z]+\b){_WORD}\s*\Z", content))
    return _contains(rf"(?<!\S){_WORD}", content)


def _contains(pattern: str, text: str) -> bool:
    return bool(compile_pattern(pattern).search(text))
