"""Runs the async core on CPython without an event loop."""

from collections.abc import Awaitable

from pixeltalk.errors import SetupError


def run_sync[Result](awaitable: Awaitable[Result]) -> Result:
    """Return the result of `awaitable`, which must complete without suspending."""
    try:
        awaitable.__await__().send(None)
    except StopIteration as stop:
        result: Result = stop.value
        return result
    raise SetupError("this call has to wait: use aload(), arender() or astream()")
