"""Markdown within a line: emphasis, code, links, escapes and entities."""

from pixeltalk.documents.cursor import TextCursor, match_prefix
from pixeltalk.documents.event_builder import EventBuilder, SkippedMarkup
from pixeltalk.documents.markdown.links import Link, match_footnote, match_link, match_target
from pixeltalk.text.events import Run

# Text that cannot be markup. The cases after the first only save time.
LITERAL = (
    r"(?:[^\n\x1b|*_~`\[\]!<&\\#{$=:【\ue200]+|!(?=[^\[])|<(?=[^a-zA-Z/!?|｜])|&(?=[^#\w])|\[(?=\[\[)"
    r"|(?<=\S)[#{]|=(?=[^=])|:(?=[^c]))+"
)
PLAIN_LITERAL = r"[^\n|\x1b$\\]+"  # the same for plain text


class InlineParser:
    """Emits the text between delimiters. An unmatched delimiter is emitted literally."""

    def __init__(self, cursor: TextCursor, builder: EventBuilder, is_strict: bool) -> None:
        self.in_target = False  # of a link, which is too long to look past
        self.hidden_end = ""  # the delimiter that closes the open reasoning block or tool call
        self._hidden_start = 0
        self._cursor = cursor
        self._builder = builder
        self._is_strict = is_strict
        self._emphasis = dict.fromkeys("*_~", 0)  # how many of each mark are open
        self._links: dict[int, Link] = {}  # by the offset of the closing bracket
        self._has_escaped_bracket = False  # whether the next "]" closes an escaped "["
        self._highlight_end = -1  # the offset of the "==" that closes the open highlight

    def reset(self) -> None:
        self._emphasis = dict.fromkeys("*_~", 0)
        self._links.clear()
        self._has_escaped_bracket = False

    def scan(self) -> None:
        """Consume the character at the cursor, and any markup that it opens."""
        cursor = self._cursor
        if not _SCANNERS[cursor.character](self):
            self._builder.emit_run(cursor.take_run(1))

    def scan_formula_or_escape(self, has_escapes: bool) -> None:
        """Consume the `$` or backslash at the cursor, and any formula or escape that it opens."""
        from pixeltalk.documents.formulas import scan_formula

        cursor = self._cursor
        if scan_formula(cursor, self._builder):
            return
        if not (has_escapes and cursor.character == "\\" and self._scan_escape()):
            self._builder.emit_run(cursor.take_run(1))

    def skip_target(self) -> None:
        cursor = self._cursor
        cursor.skip(cursor.match_length(r"[^)\n]*"))
        if cursor.character:
            self.in_target = False
            cursor.skip(cursor.character == ")")

    def skip_hidden(self) -> None:
        """Consume buffered text of the open hidden block, up to and including `hidden_end`."""
        cursor, delimiter = self._cursor, self.hidden_end
        if length := cursor.match_length(rf"[^\{delimiter[0]}]*"):
            cursor.skip(length)
        elif cursor.find(delimiter, 0, len(delimiter)):
            cursor.skip(len(delimiter))
            self.end_hidden(cursor.offset)
        else:
            cursor.skip(1)

    def end_hidden(self, end: int) -> None:
        """Report the open hidden block, which ends at the offset `end`."""
        start, self.hidden_end = self._hidden_start, ""
        self._builder.emit_skipped(SkippedMarkup(self._cursor.release_text(start, end), start, end))
        self._builder.emit_run(Run(" ", end, end))

    def _scan_hidden_start(self) -> bool:
        from pixeltalk.documents.markdown.chat_tags import match_hidden_block

        self.hidden_end = match_hidden_block(self._cursor)
        if self.hidden_end:
            self._hidden_start = self._cursor.offset
            self._cursor.retain_text()
        return bool(self.hidden_end)

    def _scan_source_marker(self) -> bool:
        from pixeltalk.documents.markdown.citations import match_source_marker

        return self._skip_markup(match_source_marker(self._cursor))

    def _skip_markup(self, length: int) -> bool:
        """Report the next `length` characters as skipped. They separate words."""
        if not length:
            return False
        cursor = self._cursor
        precedes_word = cursor.peek("", length).isalnum()
        span = cursor.take_skipped(length)
        is_numeric = match_prefix(r"\[[\d\W]+\Z", span.text)  # subtitles show "[1]"
        self._builder.emit_skipped(span if is_numeric else SkippedMarkup(*span))
        if precedes_word:
            self._builder.emit_run(Run(" ", cursor.offset, cursor.offset))
        return True

    def _scan_emphasis(self) -> bool:
        cursor = self._cursor
        mark = cursor.character
        run = cursor.peek(rf"\{mark}{{1,100}}")
        count = len(run) - 1
        change = self._classify_delimiter(run[:-1], cursor.peek_behind(1).strip(), run[-1].strip())
        if change:
            self._emphasis[mark] = max(0, self._emphasis[mark] + change * count)
            cursor.skip(count)
        else:
            self._builder.emit_run(cursor.take_run(count))
        return True

    def _classify_delimiter(self, marks: str, before: str, after: str) -> int:
        """1 if the marks open emphasis, -1 if they close it, and 0 if they are text.

        Marks before a word open it unseen, so that speech need not wait for the closing ones.
        """
        count, opened = len(marks), self._emphasis[marks[0]]
        if marks == "~" or count > 3 + opened:
            return 0
        if marks[0] == "*" and count != opened and self._is_operator(count, before, after):
            return 0
        if before.isalnum() and after.isalnum():
            if marks[0] == "_" or (before.isdigit() and after.isdigit()):
                return 0  # snake_case, 2*3
            if count == opened:
                return -1
            word = self._cursor.peek(r"[^\W\d]{0,40}\**", count)
            is_closed = len(word) > count + 1 and word[:-1].lstrip("*").count("*") == count
            return int(is_closed and (count > 1 or self._is_strict))
        if opened and not after.isalnum() and (before or count > 1):
            return 1 if not before and after and count != opened else -1
        if opened and before and before not in "([{\"'“‘—–/-*_~":
            return -1
        if not after or (before.isalnum() and count == 1):
            return 0  # 2 * 3, a footnote*
        if marks[0] == "_" and before in ("/", ".", "=", "@"):
            return 0  # in an address or a name
        if after.isalpha():
            return 1
        ahead = self._cursor.peek(rf"[^\n\{marks[0]}]{{0,200}}", count)  # *.txt, 2 *3
        return int(ahead[-1] == marks[0] and (count > 1 or not ahead[-2:-1].isspace()))

    def _is_operator(self, count: int, before: str, after: str) -> bool:
        """Whether `count` asterisks join two operands, as in (a+b)*c, x*y, 2**-1 and x**(n)."""
        if before in (")", "]"):
            return (after.isalnum() and (count == 1 or after.isdigit())) or after == "("
        if before.isdigit() and after.isalpha():
            return not self._emphasis["*"]
        if before.isalnum() and after in ("-", "("):
            return not self._emphasis["*"]
        if count == 1 and before.isalpha() and after.isalpha() and not self._emphasis["*"]:
            has_variable_before = not self._cursor.peek_behind(2)[:-1].isalpha()
            return has_variable_before and not self._cursor.peek(r"\w", count)[-1].isalpha()
        return False

    def _scan_highlight(self) -> bool:
        """Consume either delimiter of ==highlighted text==. A comparison is not one."""
        cursor = self._cursor
        if cursor.offset != self._highlight_end:
            if match_prefix(r"[\w=)\]]", cursor.peek_behind(1)):
                return False
            prefix = cursor.peek(r"=(?:=(?:[^\s=][^=\n]{0,200}={0,2})?)?")
            highlight = match_prefix(r"==[^=]*[^\s=]==(?![\w=])", prefix)
            if not highlight:
                return False
            self._highlight_end = cursor.offset + len(highlight) - 2
        cursor.skip(2)
        return True

    def _scan_code_span(self) -> bool:
        cursor = self._cursor
        ticks = len(cursor.peek("`{1,20}")) - 1
        other_ticks = rf"|`{{1,{ticks - 1}}}(?!`)" if ticks > 1 else ""
        code = cursor.peek(rf"(?:[^`\n]{other_ticks}){{0,400}}`{{0,{ticks}}}", ticks)[:-1]
        if len(code) <= ticks or not code.endswith("`" * ticks):
            self._builder.emit_run(cursor.take_run(ticks))
            return True
        cursor.skip(ticks)
        self._builder.emit_run(cursor.take_run(len(code) - ticks))
        cursor.skip(ticks)
        return True

    def _scan_bracket(self) -> bool:
        cursor = self._cursor
        if self._scan_hidden_start() or self._scan_source_marker():
            return True
        if note := match_footnote(cursor, 0):
            cursor.skip(len(note) - 1)
            return True
        return self._scan_link(0)

    def _scan_image(self) -> bool:
        cursor = self._cursor
        follows_word = cursor.peek_behind(1).isalnum()  # "Look![here](...)" is an exclamation
        return not follows_word and cursor.peek("!") == "![" and self._scan_link(1)

    def _scan_link(self, ahead: int) -> bool:
        cursor = self._cursor
        link = match_link(cursor, ahead, self._is_strict)
        if link:
            cursor.skip(ahead + 1)
            self._links[cursor.offset + link.text] = link
        return bool(link)

    def _scan_link_end(self) -> bool:
        cursor = self._cursor
        # Where the text was too long or too tangled to look past, the target is still not read.
        link = self._links.pop(cursor.offset, None)
        if not link and not self._has_escaped_bracket:
            link = match_target(cursor, 0, 0, requires_url=True)
        if not link:
            self._has_escaped_bracket = False
        elif link.is_ambiguous:
            cursor.skip(1)
            self._builder.emit_skipped(cursor.take_skipped(link.tail - 1))
        else:
            cursor.skip(link.tail)
            self.in_target = link.is_truncated
        return bool(link)

    def _scan_tag(self) -> bool:
        from pixeltalk.documents.markdown import chat_tags, tags

        cursor = self._cursor
        if self._scan_hidden_start() or tags.scan_tag(cursor, self._builder, self._is_strict):
            return True
        if tags.is_known_tag(cursor.peek(r"</?[\w-]{0,40}")):
            return False
        markup = chat_tags.match_special_token(cursor) or chat_tags.match_wrapper_tag(cursor)
        return self._skip_markup(len(markup))

    def _scan_entity(self) -> bool:
        cursor = self._cursor
        name = cursor.peek(r"&#?[a-zA-Z0-9]{0,32}")
        if name[-1] != ";":
            return False
        from html import unescape

        text = unescape(name)
        if len(text) > 2 or text == name:
            return False
        cursor.skip(len(name))
        self._builder.emit_run(Run(text, cursor.offset - len(name), cursor.offset))
        return True

    def _scan_escape(self) -> bool:
        cursor = self._cursor
        escaped = cursor.peek(r"\\")[-1]
        if escaped != "\n" and not match_prefix(r"[!-/:-@\[-`{-~]", escaped):
            return False
        cursor.skip(1)
        if escaped in "[]":
            self._has_escaped_bracket = escaped == "["
        if escaped != "\n":
            self._builder.emit_run(cursor.take_run(1))
        return True

    def _scan_heading_end(self) -> bool:
        """Consume a heading's closing hashes, or its {#name}."""
        cursor = self._cursor
        if self._builder.kind != "heading" or not cursor.peek_behind(1).isspace():
            return False
        ending = cursor.peek(r"(?:#{1,20}|\{(?:#[\w-]{0,80}\}?)?) {0,20}")
        if ending[-1] == "\n":
            cursor.skip(len(ending) - 1)
        return ending[-1] == "\n"


_SCANNERS = {
    "*": InlineParser._scan_emphasis,
    "_": InlineParser._scan_emphasis,
    "~": InlineParser._scan_emphasis,
    "`": InlineParser._scan_code_span,
    "[": InlineParser._scan_bracket,
    "!": InlineParser._scan_image,
    "]": InlineParser._scan_link_end,
    "<": InlineParser._scan_tag,
    **dict.fromkeys(":【\ue200", InlineParser._scan_source_marker),
    "&": InlineParser._scan_entity,
    "=": InlineParser._scan_highlight,
    "#": InlineParser._scan_heading_end,
    "{": InlineParser._scan_heading_end,
}
