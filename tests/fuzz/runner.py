"""Runs one case under resource limits, and classifies its outcome."""

import faulthandler
import re
import resource
import signal
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pixeltalk.errors import PixeltalkError

TIMEOUT_SECONDS = 10  # of CPU time; a valid case takes well under one
MAX_MEMORY_BYTES = 2**30
_MAX_MESSAGE_LENGTH = 500
_BUILTIN_ERROR_TEXT = re.compile(r"\w+Error\(|NoneType|' object |unhashable|indices must")


class Target(NamedTuple):
    generate: Callable  # returns a case, given a random.Random
    check: Callable  # runs a case, and asserts its invariants
    quick_case_count: int = 0  # how many cases the test suite runs


class Outcome(NamedTuple):
    kind: str = ""  # the failure's type and location; empty on success
    detail: str = ""
    refused: bool = False


class CpuTimeoutError(BaseException):
    """No handler in the package may catch this."""


def limit_memory():
    """Limit the data segment, not the address space: wasmtime reserves gigabytes of that."""
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))


def _raise_timeout(signal_number, frame):
    raise CpuTimeoutError


def _get_error_location(error):
    frames = traceback.extract_tb(error.__traceback__)
    project_frames = [
        f for f in frames if {"pixeltalk", "fuzz"} & set(Path(f.filename).parts[-4:-1])
    ]
    return f"{Path(project_frames[-1].filename).name}:{project_frames[-1].lineno}"


def _is_clear_message(message):
    has_valid_length = 0 < len(message) <= _MAX_MESSAGE_LENGTH and message.isprintable()
    return has_valid_length and not _BUILTIN_ERROR_TEXT.search(message)


def run_case(check, case):
    """Any warning is a failure, as is any exception but a PixeltalkError with a clear message."""
    signal.signal(signal.SIGPROF, _raise_timeout)
    signal.setitimer(signal.ITIMER_PROF, TIMEOUT_SECONDS)
    faulthandler.dump_traceback_later(30 * TIMEOUT_SECONDS, exit=True)  # for a hang in native code
    try:
        with warnings.catch_warnings(action="error"):
            check(case)
    except PixeltalkError as error:
        if _is_clear_message(str(error)):
            return Outcome(refused=True)
        return Outcome(f"unclear message at {_get_error_location(error)}", f"{str(error)!r:.200}")
    except (Exception, CpuTimeoutError) as error:
        return Outcome(
            f"{type(error).__name__} at {_get_error_location(error)}", f"{str(error)!r:.200}"
        )
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        faulthandler.cancel_dump_traceback_later()
    return Outcome()


def shrink_case(check, case, kind):
    """Minimize a str or bytes `case` while it still fails with `kind`."""
    if (
        not isinstance(case, str | bytes)
        or len(case) > 20_000
        or kind.startswith("CpuTimeoutError")
    ):
        return case
    size = len(case)
    while size := size // 2:
        for start in reversed(range(0, len(case), size)):
            shorter = case[:start] + case[start + size :]
            if run_case(check, shorter).kind == kind:
                case = shorter
    return case
