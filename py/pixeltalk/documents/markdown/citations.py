"""Source markers and citation numbers, as language models write them."""

import re

from pixeltalk.documents.cursor import TextCursor, compile_pattern, match_prefix
from pixeltalk.documents.markdown.links import match_target

# By first character: a pattern for any prefix of a marker, and one for a complete marker.
_MARKERS = {
    "【": (r"【[^【】\n]{0,200}", r"【(?:[\d:, ]+|[^†】]*†[^】]*|(?:oai)?cit[^】]*|turn\d\w+)】"),
    "\ue200": ("\ue200[^\ue200\ue201\n]{0,400}", "\ue200\\w*cite\ue202.*\ue201"),
    ":": (r":(?:c[\w\[\]:{=]{0,60})?", r":contentReference\[oaicite:\d+\]\{index=\d+\}"),
    "[": (
        r"\[[\w:^†,. -]{0,60}",
        r"(?i)\[(?:(?:cite|citation|oaicite|source|doc|ref|web)[:_ ]{0,2}\d[\d, -]*"
        r"|cite_(?:start|end)|\^\d+\^|[\d:]+†[^\]]*)\]",
    ),
}
_NUMBERS = r"(?:\[[1-9]\d{0,2}(?:(?:[,;] ?|[-–])[1-9]\d{0,2})*\](?:,? ?(?=\[))?)+(?<=\])"
# After these words, bracketed numbers are part of the sentence: "see [2]", "the list [1, 2]".
_OPERAND_CONTEXT = frozenset(
    "a an and are array as at be becomes between by choose contains element enter equal equals for "
    "from get gives in index input interval into is item like list matrix of on option or output "
    "press prints range ref reference references result return returns see select sequence set "
    "shape than the to type value values vector versus was were with yields".split()
)


def match_source_marker(cursor: TextCursor) -> int:
    """Return the length of the source marker or the citation numbers at the cursor, or 0."""
    prefix, pattern = _MARKERS[cursor.character]
    marker = match_prefix(pattern, cursor.peek(prefix))
    if cursor.character != "[":
        return len(marker)
    if marker:
        return 0 if cursor.peek("", len(marker)) == "(" else len(marker)
    return _match_numbers(cursor)


def _match_numbers(cursor: TextCursor) -> int:
    text = cursor.peek(r"[\[\]\d,;–\- ]{0,100}")
    numbers = match_prefix(_NUMBERS, text)
    if not numbers:
        return 0
    before = cursor.peek_behind(40).rpartition("\n")[2]
    match = compile_pattern(r"(?:([^\W_]+)|[.!?\"”)%】])[*_]* ?\Z").search(before)
    word = (match and match[1]) or ""
    if not match or word.lower() in _OPERAND_CONTEXT or (len(word) == 1 and word.isalpha()):
        return 0
    after = text[len(numbers) :]
    if after.startswith("("):  # a link to the source
        link = match_target(cursor, len(numbers) - 1, 0, requires_url=True)
        return len(numbers) - 1 + link.tail if link and not link.is_truncated else 0
    for group in numbers.split("]"):
        values = [int(value) for value in re.findall(r"\d+", group)]
        if values != sorted(set(values)):
            return 0
    is_clause_end = bool(match_prefix(r" *[.,;:!?|\n]", after))
    is_index = bool(word) and not before.endswith(" ")  # as in "rows[1] is empty"
    if is_index:
        return len(numbers) if is_clause_end and len(word) > 3 else 0
    return len(numbers) if is_clause_end or not word or "," not in numbers else 0
