"""Reports the completed fraction of an utterance."""

from collections.abc import Awaitable, Callable

from pixeltalk.options import OnProgress


class Progress:
    """Calls `callback` with a non-decreasing fraction, which is 1 only on completion.

    `get_span` returns the range of text offsets to synthesize, which is empty for a stream.
    """

    def __init__(self, callback: OnProgress, get_span: Callable[[], range]) -> None:
        self._callback, self._get_span, self._fraction = callback, get_span, 0.0

    async def report_offset(self, offset: float) -> None:
        """Report that the text before `offset` is synthesized."""
        span = self._get_span()
        fraction = (offset - span.start) / (len(span) + 1) if span else 0.0
        self._fraction = max(self._fraction, min(fraction, 0.999))
        await self.report_fraction(self._fraction)

    async def report_fraction(self, fraction: float) -> None:
        if isinstance(result := self._callback(fraction), Awaitable):
            await result
