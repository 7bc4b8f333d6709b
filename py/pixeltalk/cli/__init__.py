"""The `pixeltalk` command. Each subcommand imports only what it needs."""

import atexit
import gc
import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from pixeltalk.cli.arguments import build_parser
from pixeltalk.cli.signals import SignalHandler
from pixeltalk.cli.streams import flush_output, prepare_standard_streams, print_error
from pixeltalk.errors import PixeltalkError

_GC_THRESHOLD = 100_000  # above the number of objects that the imports allocate


def run_program() -> int:
    """Configure the process, run `main` and return its exit code."""
    # No matrix is large enough for BLAS's threads, which busy-wait on every core at startup.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_GC_THRESHOLD)
    prepare_standard_streams()
    signal_handler = SignalHandler()
    signal_handler.install()
    exit_codes: list[int] = []
    atexit.register(_exit_immediately, exit_codes)  # registered first, so it runs last
    try:
        exit_codes.append(main())
    except Exception:
        if not signal_handler.received:
            raise
        exit_codes.append(128 + signal_handler.received)  # NumPy wraps interrupts in ImportError
    signal_handler.enabled = False
    if signal_handler.received:
        # An interrupted import can keep a lock that another thread needs, so join no threads.
        _exit_immediately(exit_codes)
    return exit_codes[0]


def _exit_immediately(exit_codes: list[int]) -> None:
    """Skip interpreter finalization, which takes 10% of a short command's time."""
    if exit_codes:
        with suppress(OSError):  # `main` has reported it
            flush_output()
        os._exit(exit_codes[0])


def _run_command(argv: Sequence[str] | None) -> int:
    try:
        arguments = build_parser().parse_args(argv)
    except SystemExit as parser_exit:  # after --help or a usage error
        return int(parser_exit.code or 0)
    getattr(import_module(arguments.module), arguments.function)(arguments)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    try:
        exit_code = _run_command(argv)
        flush_output()
    except BrokenPipeError:  # the reader closed the pipe, as with `| head`
        return 141
    except KeyboardInterrupt as interrupt:
        return 128 + getattr(interrupt, "signal_number", signal.SIGINT)
    except PixeltalkError as error:
        print_error(str(error))
        return 1
    except OSError as error:
        print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    return exit_code
