"""The lines of plain text and Markdown, scanned into blocks as they arrive."""

from collections.abc import Callable
from contextlib import suppress

from pixeltalk.documents import outline
from pixeltalk.documents.cursor import IncompleteInputError, TextCursor, match_prefix
from pixeltalk.documents.event_builder import PAUSES, SECTION_PAUSE, EventBuilder, Item
from pixeltalk.documents.markdown import wrapping
from pixeltalk.documents.markdown.code_blocks import emit_code_block
from pixeltalk.documents.markdown.fences import (
    Fence,
    has_nested_fence,
    match_fence,
    match_trailing_fence,
)
from pixeltalk.documents.markdown.inline_parser import LITERAL, PLAIN_LITERAL, InlineParser
from pixeltalk.documents.markdown.links import is_definition, match_footnote
from pixeltalk.text.events import Run

_BULLETS = "•◦‣⁃▪▫■□●○·►▸➤"
_RULE_CHARACTERS = rf"\-=_*~#+|:─━═–—→{_BULLETS}"
# All that could still turn out to be a margin, a marker or a rule. Text soon stops it.
_LINE_PREFIX = rf"[ \t\xa0\u3000\ufeff>`\d.){_RULE_CHARACTERS}]{{0,400}}"
_MARGIN = r"(?:[ \t]*>(?=[^\d=]))*[ \t\xa0\u3000\ufeff]*(?=(?s:.))"
_RULE = rf"(?:[{_RULE_CHARACTERS}][ \t]*){{3,}}\n|==?[ \t]*\n|--[ \t]*\n"
_BULLET = rf"[-*+–—→][ \t\xa0]+|[-*+](?=\n)|[{_BULLETS}][ \t\xa0]*"
_ITEM_LABEL = r"(?:\d{1,3}[.)]|\(?(?:[a-z]|[ivx]+)\)|[a-h]\.)[ \t]"
_TABLE_RULE = r"[ \t\r>]*(?=.*\|)(?=.*-)[-|: \t]+\n"
_SYMBOL_CELL = r"\|[^\n]*?(?:[^-=+|:─━═\s]|(?<=[| ])\+(?= ))"  # as in "| ● | ○ |" or "| + | - |"
_BULLET_CELL = rf"\| *[{_BULLETS}]+(?= *[|\n])"
_BULLET_CELL_PREFIX = rf"\| {{0,40}}[{_BULLETS}]{{0,10}} {{0,40}}"
_ANSI_ESCAPE_PREFIX = r"\x1b(?:\[[\d;]{0,40})?"
_MAX_LIST_DEPTH = 32
_MAX_FRONT_MATTER_LENGTH = 20_000


class BlockParser:
    """`format` is "text", "markdown", or None for text with light Markdown.

    Scanning may start afresh at any `offset` that `restart_offset` has named.
    """

    def __init__(self, format: str | None, offset: int = 0) -> None:
        self.restart_offset = offset  # the latest line that is independent of earlier state
        self._markdown = format != "text"
        self._is_strict = format == "markdown"
        self._cursor = TextCursor(offset)
        self._builder = EventBuilder()
        self._inline = InlineParser(self._cursor, self._builder, self._is_strict)
        self._state: Callable[[], None] = self._start_line
        self._line_start = offset
        self._line = ""  # the line before, if this one may continue it
        self._line_end = 0
        self._indent = 0  # of the line before
        self._is_multiline = False  # the open block has several lines
        self._width = 0  # the longest of them that a word in lower case followed
        self._previous_word = (
            ""  # the first word of the line before, if the open block broke from it
        )
        self._blank_line_count = 0
        self._quote_depth = 0  # how deep in quotations the line before was
        self._in_table = False
        self._list_columns: list[int] = []  # the column where each open item's text starts
        self._outer_lists: list[list[int]] = []  # those outside each open quotation
        self._fence: Fence | None = None

    def feed(self, chunk: str) -> list[Item]:
        self._cursor.append(chunk)
        return self._scan_input()

    def close(self) -> list[Item]:
        self._cursor.close()
        items = self._scan_input()
        if self._inline.hidden_end:
            self._inline.end_hidden(self._cursor.offset - 1)  # before the cursor's final line feed
        self._end_block()
        return items + self._builder.take_items()

    def _scan_input(self) -> list[Item]:
        with suppress(IncompleteInputError):
            while self._cursor.character:
                self._state()
        return self._builder.take_items()

    # The start of a line

    def _start_line(self) -> None:
        cursor = self._cursor
        if cursor.character == "\r":
            cursor.skip(1)
            self._line_start += 1
            return
        head = cursor.peek(_LINE_PREFIX)
        margin = match_prefix(_MARGIN, head) if len(head) > 1 else ""
        index, remainder, quote_depth = len(margin), head[len(margin) :], margin.count(">")
        indent = len(margin.rpartition(">")[2].expandtabs(4).strip("\ufeff")) - bool(quote_depth)
        nested = cursor.offset > self._line_start  # a marker has been passed already
        if nested:
            indent += 0 if quote_depth else self._list_columns[-1]
            quote_depth += self._quote_depth
        if self._fence:
            item_column = self._list_columns[-1] if self._list_columns else 0
            if self._fence.contains_line(margin, remainder, self._quote_depth, item_column):
                self._state = self._scan_fence_line
                return
            self._fence = None
            self._end_block()
        self._enter_quotes(quote_depth)
        if remainder == "\n":
            self._scan_blank_line(index)
            return
        if self._is_indented_code(indent):
            self._scan_code_line(index)
        elif remainder[0].isupper() or not self._scan_line_marker(remainder, index, indent):
            self._start_text_line(index, indent, quote_depth, nested)
        self._blank_line_count, self._indent, self._quote_depth = 0, indent, quote_depth

    def _enter_quotes(self, depth: int) -> None:
        while len(self._outer_lists) < depth:
            self._outer_lists.append(self._list_columns)
            self._list_columns = []
        while len(self._outer_lists) > depth:
            self._list_columns = self._outer_lists.pop()

    def _scan_blank_line(self, index: int) -> None:
        if self._builder.kind != "code":  # indented code may go on
            self._end_block()
            if not self._list_columns and not self._outer_lists:
                self.restart_offset = self._line_start
        self._blank_line_count += 1
        self._builder.request_pause(
            SECTION_PAUSE if self._blank_line_count > 2 else PAUSES["paragraph"]
        )
        self._in_table = False
        self._inline.reset()
        self._cursor.skip(index)
        self._advance_line()

    def _is_indented_code(self, indent: int) -> bool:
        if not self._is_strict or self._line or self._in_table:
            return False
        return indent >= 4 + max(
            (column for column in self._list_columns if column <= indent), default=0
        )

    def _scan_code_line(self, index: int) -> None:
        if self._builder.kind != "code":
            self._builder.begin_block("code", self._cursor.offset)
            self._cursor.retain_text()
        self._cursor.skip(index)
        self._state = self._skip_line

    def _scan_line_marker(self, remainder: str, index: int, indent: int) -> bool:
        """Start a line that opens with markup, if this one does."""
        if self._markdown and self._scan_markdown_marker(remainder, index, indent):
            return True
        if (
            len(remainder) > 2
            and match_prefix(_RULE, remainder)
            and not match_prefix(_SYMBOL_CELL, remainder)
        ):
            self._scan_rule(remainder)
            self._state = self._skip_line
        elif self._is_row(remainder, index):
            self._begin_block("row", index)
            self._in_table = True
        else:
            return self._scan_list_item(remainder, index, indent)
        return True

    def _scan_markdown_marker(self, remainder: str, index: int, indent: int) -> bool:
        cursor = self._cursor
        if (
            cursor.offset + index <= 1
            and remainder.rstrip() in ("---", "+++")
            and self._scan_front_matter(remainder)
        ):
            return True
        if remainder.startswith(("```", "~~~")) and (
            fence := match_fence(cursor, index, self._is_strict)
        ):
            self._open_fence(fence)
        elif remainder[0] == "#" and (marker := match_prefix(r"#{1,6}[ \t]+(?=[^#\s])", remainder)):
            self._begin_block("heading", index + len(marker), marker.count("#"))
        elif remainder == "[" and (marker := match_footnote(cursor, index)).endswith(":"):
            self._begin_block("item", index + len(marker))
            self._list_columns = [indent + 4]
            return True
        elif remainder == "[" and not self._line and is_definition(cursor, index, self._is_strict):
            self._end_block()
            self._state = self._skip_line
        else:
            return False
        self._leave_lists(indent)
        return True

    def _scan_front_matter(self, remainder: str) -> bool:
        cursor, ahead = self._cursor, len(remainder)
        if not self._is_strict or cursor.peek(r"\r?[\w-]{0,40} ?", ahead)[-1] not in ":=":
            return False
        end = cursor.find(remainder[:3], ahead, _MAX_FRONT_MATTER_LENGTH)
        if end:
            self._builder.emit_event(cursor.take_skipped(end))
            self._state = self._skip_line
        return bool(end)

    def _scan_rule(self, remainder: str) -> None:
        builder, marks = self._builder, set(remainder.strip())
        if match_prefix(_TABLE_RULE, remainder) or marks >= {"+", "-"}:
            self._in_table = True
        elif (
            builder.kind == "paragraph"
            and marks in ({"="}, {"-"})
            and (self._is_strict or not self._is_multiline)
        ):
            builder.kind, builder.level = "heading", 1 if "=" in marks else 2
        else:
            self._end_block()
            builder.request_pause(SECTION_PAUSE)
        self._end_block()

    def _is_row(self, remainder: str, index: int) -> bool:
        if not self._in_table and remainder[0] != "|":
            return False
        line = self._cursor.peek(r"[^\n]{0,1000}", index)
        return "|" in line if self._in_table else line.rstrip().endswith("|") or line[1] == " "

    def _scan_list_item(self, remainder: str, index: int, indent: int) -> bool:
        cursor = self._cursor
        if remainder == "(" or remainder[0].islower():
            remainder = cursor.peek(r"\(?[a-z]{1,4}[.)]?|\(", index)
        if len(remainder) < 2:
            return False
        bullet, label = match_prefix(_BULLET, remainder), match_prefix(_ITEM_LABEL, remainder)
        if not (bullet or label) or len(self._list_columns) + self._quote_depth > _MAX_LIST_DEPTH:
            return False
        in_sentence = not self._list_columns and wrapping.ends_mid_sentence(self._line)
        if in_sentence and (bullet[:1] in ("–", "—") or (label and label[:-2] != "1")):
            return False  # only wrapping put it first
        box = ""
        if remainder[len(bullet or label) :] == "[":
            box = match_prefix(
                r"\[[ xX]\] ", cursor.peek(r"\[[ xX]?\]?", index + len(remainder) - 1)
            )
        has_fence = bool(label) and self._markdown and has_nested_fence(cursor, index + len(label))
        self._leave_lists(indent)
        self._list_columns.append(indent + len(bullet or label))
        self._begin_block("item", index + len(bullet) if bullet else index)
        if label[:1].isdigit() and not bullet:
            self._builder.emit_run(cursor.take_run(len(label) - 2))
            self._builder.emit_comma(cursor.offset)
            cursor.skip(2)
        elif has_fence:
            self._builder.emit_run(cursor.take_run(len(label)))
        elif not bullet:
            return True
        self._scan_checkbox(box)
        if bullet or has_fence:
            self._state = self._start_line
        return True

    def _scan_checkbox(self, checkbox: str) -> None:
        """Consume a task's `checkbox`. A ticked one is spoken as a check mark."""
        start = self._cursor.offset
        self._cursor.skip(len(checkbox))
        if "x" in checkbox.lower():
            self._builder.emit_run(Run("✓ ", start, self._cursor.offset))

    def _start_text_line(self, index: int, indent: int, quote_depth: int, nested: bool) -> None:
        cursor, builder = self._cursor, self._builder
        if nested and builder.text_prefix:
            cursor.skip(index)
            self._state = self._scan_text
            return
        if nested:
            self._begin_block("item", index)
            return
        previous_word = ""
        if self._line and builder.text_prefix and quote_depth <= self._quote_depth:
            hard_break = self._is_strict and self._line.endswith(("  ", "\\"))
            line = self._line.rstrip()
            indented = indent > self._indent or bool(self._list_columns)
            if not hard_break and wrapping.is_continuation(
                line, self._width, indented, cursor, index
            ):
                builder.emit_run(Run("\n", self._line_end, self._line_end + 1))
                cursor.skip(index)
                self._is_multiline = True
                if cursor.character.islower():
                    self._width = max(self._width, len(line))
                self._state = self._scan_text
                return
            previous_word = self._end_block(next_word=cursor.peek(r"\S{0,20}", index)[:-1])
        elif not self._line:
            self._leave_lists(indent)
        self._begin_block("quote" if quote_depth else "paragraph", index)
        self._previous_word = previous_word

    # The rest of a line

    def _scan_text(self) -> None:
        cursor, builder = self._cursor, self._builder
        if self._inline.hidden_end:
            self._scan_hidden()
        elif self._inline.in_target:
            self._inline.skip_target()
        elif length := cursor.match_length(LITERAL if self._markdown else PLAIN_LITERAL):
            builder.emit_run(cursor.take_run(length))
        elif cursor.character == "\n":
            self._end_text_line()
        elif cursor.character == "|":
            self._scan_pipe()
        elif cursor.character == "\x1b":
            cursor.skip(len(match_prefix(wrapping.ANSI_ESCAPE, cursor.peek(_ANSI_ESCAPE_PREFIX))))
        elif cursor.character in "$\\":
            self._inline.scan_formula_or_escape(self._markdown)
        elif (
            cursor.character == "`"
            and not self._is_strict
            and (fence := match_trailing_fence(cursor))
        ):
            self._open_fence(fence)
        else:
            self._inline.scan()

    def _scan_hidden(self) -> None:
        self._inline.skip_hidden()
        builder = self._builder
        if not (self._inline.hidden_end or builder.text_prefix) and builder.kind == "paragraph":
            self._end_block()  # the reply may start with a heading or a list on the same line
            self._line_start, self._state = self._cursor.offset, self._start_line

    def _end_text_line(self) -> None:
        cursor, builder = self._cursor, self._builder
        self._line = cursor.peek_behind(cursor.offset - self._line_start)
        self._line_end = cursor.offset
        builder.extend_block(cursor.offset - len(self._line) + len(self._line.rstrip()))
        if builder.kind in ("heading", "row"):
            self._end_block()
        self._advance_line()

    def _scan_pipe(self) -> None:
        cursor, builder = self._cursor, self._builder
        if builder.kind == "paragraph" and not self._is_multiline and self._is_table_header():
            builder.kind = "row"
        if builder.kind == "row":
            cell = match_prefix(_BULLET_CELL, cursor.peek(_BULLET_CELL_PREFIX))
            builder.emit_comma(cursor.offset)
            cursor.skip(1)
            if cell:  # a rating, whose bullets the text layer would drop as decoration
                cursor.skip(len(cell) - len(cell[1:].lstrip()) - 1)
                builder.emit_skipped(cursor.take_skipped(len(cell[1:].strip())))
        else:
            builder.emit_run(cursor.take_run(1))

    def _is_table_header(self) -> bool:
        line = self._cursor.peek(r"[^\n]{0,200}")
        if line[-1] != "\n":
            return False
        return bool(match_prefix(_TABLE_RULE, self._cursor.peek(r"[-|: \t\r>]{0,400}", len(line))))

    def _skip_line(self) -> None:
        cursor = self._cursor
        cursor.skip(cursor.match_length(r"[^\n]*"))
        if cursor.character:
            if self._builder.kind == "code":
                self._builder.extend_block(cursor.offset)
            self._advance_line()

    def _advance_line(self) -> None:
        self._cursor.skip(1)
        self._line_start = self._cursor.offset
        self._state = self._start_line

    # Fenced code

    def _open_fence(self, fence: Fence) -> None:
        self._fence = fence
        self._end_block()
        self._cursor.retain_text()
        if fence.has_inline_content:
            self._builder.begin_block("code", self._cursor.offset)
        self._state = self._skip_line

    def _scan_fence_line(self) -> None:
        cursor, builder = self._cursor, self._builder
        cursor.skip(cursor.match_length(r"[^\n]*"))
        if not cursor.character:
            return
        line = cursor.peek_behind(cursor.offset - self._line_start)
        is_math = bool(self._fence and self._fence.is_math)
        if self._fence and self._fence.consume_line(line):
            self._fence = None
        if self._fence or line.strip(" \t>`~"):
            if not builder.kind:
                builder.begin_block("code", self._line_start)
            builder.extend_block(cursor.offset)
        if not self._fence:
            self._end_block(is_math=is_math)
        self._advance_line()

    # Blocks

    def _begin_block(self, kind: str, index: int, level: int = 0) -> None:
        self._end_block()
        if kind != "paragraph":
            self._inline.reset()
        self._cursor.skip(index)
        self._builder.begin_block(kind, self._cursor.offset, level)
        self._state = self._scan_text

    def _leave_lists(self, indent: int) -> None:
        self._list_columns = [column for column in self._list_columns if column <= indent]

    def _end_block(self, next_word: str = "", *, is_math: bool = False) -> str:
        """End the open block; `next_word` is the first word of a line that breaks from it.

        Only now is it known whether a paragraph was a heading, or one line among others.
        Returns the first word of such a line.
        """
        builder, first = self._builder, ""
        code = self._cursor.release_text(*builder.span)
        if builder.kind == "code":
            emit_code_block(builder, code, is_math)
        elif builder.kind == "paragraph" and builder.text_prefix and not self._is_multiline:
            text = builder.text_prefix.rstrip()
            first = text.split()[0]
            is_listed = first in (self._previous_word, next_word)  # as in a table of contents
            if not self._is_strict and not is_listed and outline.is_chapter_heading(text):
                builder.kind, builder.level, first = "heading", outline.CHAPTER_LEVEL, ""
            elif self._previous_word or next_word:
                builder.kind = "line" if len(text) <= wrapping.MAX_WRAP_WIDTH else "paragraph"
            elif not self._is_strict and outline.is_title_line(text):
                builder.kind, builder.level = "heading", outline.UNMARKED_LEVEL
        builder.end_block()
        self._line, self._is_multiline, self._width, self._previous_word = "", False, 0, ""
        return first
