"""Standard streams, any of which may be closed (None in `sys`) or unwritable."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import TextIO

from pixeltalk.transaction import label_os_errors

STDIN_NAME, STDOUT_NAME = "standard input", "standard output"


def prepare_standard_streams() -> None:
    # An output file that reused descriptor 2 would receive native libraries' log messages.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    if sys.stderr is None:
        sys.stderr = os.fdopen(descriptor, "w", errors="backslashreplace")
    else:
        os.close(descriptor)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _require_open(stream: TextIO | None, name: str) -> TextIO:
    if stream is None:
        raise OSError(errno.EBADF, "the stream is closed", name)
    return stream


def get_stdin() -> TextIO:
    return _require_open(sys.stdin, STDIN_NAME)


def get_stdout() -> TextIO:
    return _require_open(sys.stdout, STDOUT_NAME)


def print_output(line: str) -> None:
    with label_os_errors(STDOUT_NAME):
        print(line, file=get_stdout())


def flush_output() -> None:
    if sys.stdout is not None:
        with label_os_errors(STDOUT_NAME):
            sys.stdout.flush()


def print_error(message: str) -> None:
    with suppress(OSError):  # the exit status still reports the failure
        print("pixeltalk: error:", " ".join(message.splitlines()), file=sys.stderr)
