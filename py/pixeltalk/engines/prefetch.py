"""Synthesizes upcoming sentences in threads. The graphs and the kernel release the GIL."""

from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from pixeltalk.errors import PixeltalkError
from pixeltalk.sync import run_sync

_ITEMS_PER_CORE = 4  # enough that one long sentence leaves no core idle


async def _collect_parts[Part](parts: AsyncIterator[Part]) -> list[Part]:
    return [part async for part in parts]


async def _replay_parts[Part](parts: Iterable[Part]) -> AsyncIterator[Part]:
    for part in parts:
        yield part


async def map_parallel[Item, Part](
    items: AsyncIterable[Item], function: Callable[[Item], AsyncIterator[Part]], core_count: int
) -> AsyncIterator[tuple[Item, AsyncIterator[Part]]]:
    """Yield (item, parts) in order. An error is raised after the results that precede it."""
    pool = ThreadPoolExecutor(core_count)
    pending: deque[tuple[Item, Future[list[Part]]]] = deque()

    def pop_result() -> tuple[Item, AsyncIterator[Part]]:
        item, parts = pending.popleft()
        return item, _replay_parts(parts.result())

    source, source_error = aiter(items), None
    try:
        while True:
            try:
                item = await anext(source)
            except StopAsyncIteration:
                break
            except PixeltalkError as error:
                source_error = error
                break
            pending.append(
                (item, pool.submit(lambda each: run_sync(_collect_parts(function(each))), item))
            )
            if len(pending) >= _ITEMS_PER_CORE * core_count:
                yield pop_result()
        while pending:
            yield pop_result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if source_error:
        raise source_error
