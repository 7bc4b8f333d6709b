"""Warnings and progress on standard error. Most runs print neither, so tqdm is imported lazily."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Lock, RLock
from typing import Any

from pixeltalk.text.events import Skipped

_DELAY_SECONDS = 0.5  # a shorter job shows no bar
_BAR_FORMAT = "{percentage:3.0f}%|{bar}| {remaining} left"
_TQDM_LOCK = RLock()


def _import_tqdm() -> Any:
    from tqdm import tqdm

    # The default lock is a named semaphore, whose tracker prints a warning after a signal.
    tqdm.set_lock(_TQDM_LOCK)
    return tqdm


def print_warning(message: str) -> None:
    with suppress(OSError):  # an unwritable standard error must not abort the job
        _import_tqdm().write(f"pixeltalk: {message}", sys.stderr)  # above any progress bar


def warn_skipped(spans: Iterable[Skipped]) -> None:
    for span in spans:
        print_warning(f"skipped, not spoken: {span.text[:60]!r}{'...' if span.text[60:] else ''}")


@contextmanager
def open_progress_bar(task_count: int = 1) -> Iterator[Callable[[int, float], None]]:
    """Yield a thread-safe `update_progress(task_index, fraction)`. A terminal shows the mean."""
    show_time, bar = time.monotonic() + _DELAY_SECONDS, None
    fractions, fraction_sum, lock = [0.0] * task_count, 0.0, Lock()

    def update_progress(task_index: int, fraction: float) -> None:
        nonlocal bar, fraction_sum
        with lock:
            fraction_sum += fraction - fractions[task_index]
            fractions[task_index] = fraction
            mean = min(fraction_sum / task_count, 1.0)
            if bar is not None:
                bar.update(mean - bar.n)
            elif time.monotonic() >= show_time:
                tqdm = _import_tqdm()
                bar = tqdm(total=1, initial=mean, bar_format=_BAR_FORMAT, leave=False, disable=None)
                stack.enter_context(bar)

    with ExitStack() as stack:
        yield update_progress
