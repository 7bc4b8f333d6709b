"""The events of a finished Markdown code block."""

from pixeltalk.documents.code_cues import SkippedCode
from pixeltalk.documents.event_builder import EventBuilder
from pixeltalk.text.events import Run, Skipped


def emit_code_block(builder: EventBuilder, code: str, is_math: bool) -> None:
    """Report `code`, the text of the open block. With `is_math`, speak it if it is readable."""
    reading = None
    if is_math:
        from pixeltalk.documents.math import read_latex

        reading = read_latex(code)
    if reading:
        builder.kind = "paragraph"
        # A run as long as its span would be mapped to the source character by character.
        builder.emit_run(Run(" " * (len(reading) == len(code)) + reading, *builder.span))
    elif code.strip():
        builder.emit_skipped((Skipped if is_math else SkippedCode)(code, *builder.span))
