"""Replaces the event loop's `call_soon`. This is the only use of asyncio's private API.

Pyodide gives each callback a new proxy and a macrotask, which takes 4 ms in WebKit. Here all ready
callbacks run in one microtask. Jobs yield to the event loop themselves.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from contextvars import Context
from functools import cache
from typing import Any

import js
from pyodide.ffi import create_proxy


@cache
def install_microtask_scheduler() -> None:
    loop: Any = asyncio.get_event_loop()
    ready: deque[asyncio.Handle] = deque()

    def run_ready_handles() -> None:
        while ready:
            try:
                if not ready[0].cancelled():
                    ready[0]._run()
            finally:
                ready.popleft()  # last, so that nested calls schedule no further microtask

    schedule_microtask = js.queueMicrotask.bind(js.globalThis, create_proxy(run_ready_handles))

    def call_soon(
        callback: Callable[..., object], *arguments: object, context: Context | None = None
    ) -> asyncio.Handle:
        ready.append(asyncio.Handle(callback, arguments, loop, context))
        if len(ready) == 1:
            schedule_microtask()
        return ready[-1]

    loop.call_soon = call_soon
