"""The extent of Markdown's links, so that their text is read and their targets are not."""

from typing import NamedTuple

from pixeltalk.documents.cursor import TextCursor, match_prefix

_MAX_TARGET_LENGTH = 2000
_CHARACTER = r"[^\[\]\n\\]|\\(?:[^\n]|(?=\n)|\Z)|\n(?![ \t\r]*\n)"
_LABEL = rf"(?:{_CHARACTER}|\[(?:{_CHARACTER}){{0,300}}(?:\]|\Z)){{0,400}}"
_ADDRESS = (
    r"\([ \t\r\n]{0,40}(?:<[^<>\n]{0,400}>?"
    rf"|(?:[^\s()]|\([^\s()]{{0,100}}(?:\)|\Z)){{0,{_MAX_TARGET_LENGTH}}})"
)
_TITLE = r"""\s{0,40}(?:(?:"[^"\n]{0,300}"?|'[^'\n]{0,300}'?|\([^()\n]{0,300}\)?) {0,9})?"""
_DEFINITION_TITLE = r"""(?:".*"|'.*'|\(.*\))\Z"""
_LOOKS_LIKE_ADDRESS = r"\S*?(?:/|#|\w\.\w|mailto:|tel:)"
# Unlike the values in "[Ann]: yes/no" and "[Total]: 3.50".
_UNAMBIGUOUS_ADDRESS = (
    r"<?(?:\w+://|\.{0,2}/|#[a-z]|www\.|mailto:|tel:|\S+\.(?:md|html?|png|svg)\b)"
)


class Link(NamedTuple):
    text: int  # the length of its text, between the brackets
    tail: int  # and of the closing bracket and the target
    is_truncated: bool = False  # the target goes on beyond `tail`, as an embedded picture does
    is_ambiguous: bool = False  # the tail may be text and not a reference, as in [yes][no]


def match_link(cursor: TextCursor, ahead: int, is_strict: bool) -> Link | None:
    """The link whose opening bracket is `ahead` of the cursor."""
    label = cursor.peek(_LABEL, ahead + 1)
    if label[-1] != "]":
        return None
    before = cursor.peek_behind(1)
    is_subscript = not ahead and (before.isalnum() or before == "]")  # rows[i][j], calls[0](x)
    text, end = len(label) - 1, ahead + len(label)
    if cursor.peek("", end + 1) != "[":
        return match_target(cursor, end, text, requires_url=is_subscript)
    name = cursor.peek(r"\[[^\[\]\n]{0,100}", end + 1)
    # Its definition may come much later, so a reference is told from "[1][2]" by its looks.
    is_literal = label[:-1].isdigit() or (not is_strict and (label.isupper() or " " in name))
    if name[-1] == "]" and name[1] != "^" and not is_subscript and not is_literal:
        return Link(text, 1 + len(name), is_ambiguous=any(map(str.isalpha, name)))
    return None


def match_target(cursor: TextCursor, ahead: int, text: int, requires_url: bool) -> Link | None:
    """The link whose "](" is `ahead` of the cursor. `requires_url` rejects other targets."""
    if cursor.peek("", ahead + 1) != "(":
        return None
    address = cursor.peek(_ADDRESS, ahead + 1)[:-1]
    if requires_url and not match_prefix(_LOOKS_LIKE_ADDRESS, address):
        return None
    if len(address) > _MAX_TARGET_LENGTH:
        return Link(text, 1 + len(address), is_truncated=True)
    title = cursor.peek(_TITLE, ahead + 1 + len(address))
    return Link(text, 1 + len(address) + len(title)) if title[-1] == ")" else None


def is_definition(cursor: TextCursor, ahead: int, is_strict: bool) -> bool:
    """Whether a line only gives a reference its target. "[Ann]: Hello" does not."""
    name = cursor.peek(r"\[[^\[\]\n]{0,100}\]?", ahead)
    if not name.endswith("]:"):
        return False
    line = cursor.peek(rf"[^\n]{{0,{_MAX_TARGET_LENGTH}}}", ahead + len(name)).strip()
    address, _, title = line.partition(" ")
    pattern = f"<|{_LOOKS_LIKE_ADDRESS}" if is_strict else _UNAMBIGUOUS_ADDRESS
    is_address = match_prefix(pattern, address)
    return bool(is_address and match_prefix(_DEFINITION_TITLE, title.strip() or '""'))


def match_footnote(cursor: TextCursor, ahead: int) -> str:
    """A footnote's "[^name]", with the character after it."""
    return match_prefix(r"\[\^[\w-]+\](?s:.)", cursor.peek(r"\[(?:\^[\w-]{0,40}\]?)?", ahead))
