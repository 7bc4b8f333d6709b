"""Blocks of text, and the pauses between them, for every format."""

from typing import NamedTuple

from pixeltalk.text.events import Break, Event, Run, Skipped

# Seconds of silence after each kind of block, beyond the voice's own pause at a sentence's end.
PAUSES = {
    "heading": 0.5,
    "paragraph": 0.35,
    "quote": 0.35,
    "code": 0.35,
    "row": 0.2,
    "item": 0.15,
    "line": 0.1,
}
SECTION_PAUSE = 0.8  # before a heading, and at a rule
MAX_PREFIX_LENGTH = 200  # characters of a block that are stored for its title


class Block(NamedTuple):
    kind: str  # a key of PAUSES
    start: int
    end: int


class Section(NamedTuple):
    """A finished block, with what an outline needs to know of it."""

    block: Block
    level: int  # of a heading; 1 is the highest
    text_prefix: str


class SkippedMarkup(Skipped):
    """Skipped text that is no part of the written text either, such as a model's reasoning."""

    __slots__ = ()


type Item = Event | Section


class EventBuilder:
    """Collects events, with each block's Section after its last event.

    A block's end only ends the sentence. Its pause comes before the next block's text, so that a
    document never ends in silence and the longer of two neighbours' pauses wins.
    """

    def __init__(self) -> None:
        self.kind = ""  # of the open block, if there is one
        self.level = 0
        self.text_prefix = ""  # empty until the open block has text
        self._start = self._end = 0
        self._pending: list[Item] = []
        self._pause: float | None = None  # None until the first spoken block ends
        self._comma: Run | None = None
        self._leading_skipped: list[Skipped] = []  # held until the pause before the block is known
        self._has_skipped = False  # whether the open block contains a Skipped event

    @property
    def span(self) -> tuple[int, int]:
        """The start and end offsets of the open block."""
        return self._start, self._end

    def take_items(self) -> list[Item]:
        items, self._pending = self._pending, []
        return items

    def begin_block(self, kind: str, start: int, level: int = 0) -> None:
        self.end_block()
        self.kind, self.level, self._start, self._end = kind, level, start, start
        if kind == "heading":
            self.request_pause(SECTION_PAUSE)

    def extend_block(self, offset: int) -> None:
        """Extend the open block to `offset`, over unspoken markup or code."""
        self._end = max(self._end, offset)

    def emit_run(self, run: Run) -> None:
        if not self.text_prefix or self._comma:
            if not run.text.strip():
                return
            run = _strip_run(run)
            self._emit_separator(run)
        if len(self.text_prefix) < MAX_PREFIX_LENGTH:
            self.text_prefix += run.text[: MAX_PREFIX_LENGTH - len(self.text_prefix)]
        if shown := len(run.text.rstrip()):
            self.extend_block(run.start + shown if _is_verbatim(run) else run.end)
        last = self._pending[-1] if self._pending else None
        if isinstance(last, Run) and _can_join(last, run):
            self._pending[-1] = Run(last.text + run.text, last.start, run.end, run.style)
        else:
            self._pending.append(run)

    def emit_skipped(self, skipped: Skipped) -> None:
        """Report text of the open block that is not spoken."""
        if not self.kind:
            self.begin_block("paragraph", skipped.start)
        self.extend_block(skipped.end)
        is_leading = self._pause and not self.text_prefix and self.kind != "code"
        (self._leading_skipped.append if is_leading else self._pending.append)(skipped)
        self._has_skipped = True

    def emit_event(self, event: Event) -> None:
        self._pending.append(event)

    def emit_comma(self, offset: int) -> None:
        """Read the character at `offset` as a comma, if text stands on both sides of it."""
        if self.text_prefix and not self._comma:
            self._comma = Run(", ", offset, offset + 1)

    def request_pause(self, seconds: float) -> None:
        """Leave at least this much silence before the next block."""
        if self._pause is not None:
            self._pause = max(self._pause, seconds)

    def end_block(self) -> None:
        self._flush_leading_skipped()
        has_events = bool(self.text_prefix) or self._has_skipped
        if has_events:
            self._pending.append(Break(0.0))
        if self.text_prefix:
            self._pause = PAUSES[self.kind]
        if has_events or (self.kind == "code" and self._end > self._start):
            block = Block(self.kind, self._start, self._end)
            self._pending.append(Section(block, self.level, self.text_prefix))
            self.request_pause(PAUSES[self.kind])
        self.kind, self.level, self.text_prefix, self._comma = "", 0, "", None
        self._has_skipped = False

    def _emit_separator(self, run: Run) -> None:
        if self._comma:
            self._pending.append(self._comma._replace(style=run.style))
            self.text_prefix = (self.text_prefix + " ")[:MAX_PREFIX_LENGTH]
            self._comma = None
            return
        if not self.kind:
            self.begin_block("paragraph", run.start)
        if self._pause:
            self._pending.append(Break(self._pause))
        self._flush_leading_skipped()

    def _flush_leading_skipped(self) -> None:
        self._pending += self._leading_skipped
        self._leading_skipped.clear()


def _is_verbatim(run: Run) -> bool:
    return len(run.text) == run.end - run.start and not (run.say_as or run.phones)


def _strip_run(run: Run) -> Run:
    if not _is_verbatim(run):
        return run
    text = run.text.lstrip()
    return Run(text, run.end - len(text), run.end, run.style)


def _can_join(first: Run, second: Run) -> bool:
    return (
        first.end == second.start
        and len(first.text) < 1000  # joining copies, so it must stop somewhere
        and first.style == second.style
        and _is_verbatim(first)
        and _is_verbatim(second)
    )
