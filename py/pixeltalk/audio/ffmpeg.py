"""Runs the user's ffmpeg as a subprocess."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pixeltalk.errors import SetupError


class FfmpegError(SetupError):
    """ffmpeg exited with a non-zero status, or logged an error."""


def find_ffmpeg() -> Path:
    if (executable := shutil.which("ffmpeg")) is None:
        raise SetupError(
            ".m4b output needs ffmpeg, which is not on PATH: "
            "install it, or write MP3 files with --each-chapter -o DIR"
        )
    return Path(executable).absolute()


@contextmanager
def open_ffmpeg(arguments: str, directory: Path) -> Iterator[Callable[[bytes], None]]:
    """Yield a function that writes to ffmpeg's standard input, then wait for its exit.

    `arguments` is split at whitespace, so it must name files relative to `directory` and contain
    no user text. If the block raises, the process is killed.
    """
    command = [str(find_ffmpeg()), *f"-nostdin -loglevel error -xerror {arguments}".split()]
    process = subprocess.Popen(
        command,
        cwd=directory,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        restore_signals=False,  # a file size limit then gives an error message, not SIGXFSZ
    )

    def wait_for_exit() -> None:
        # Some versions only log a failure to write the trailer, and exit with status 0.
        log = process.communicate()[1].decode(errors="replace").strip()
        if log or process.returncode:
            cause = log.partition("\n")[0][:400] or f"exit status {process.returncode}"
            raise FfmpegError(f"ffmpeg failed: {cause}")

    def write_input(data: bytes) -> None:
        assert process.stdin
        try:
            process.stdin.write(data)
        except BrokenPipeError:
            wait_for_exit()
            raise FfmpegError("ffmpeg exited before the end of its input") from None

    try:
        yield write_input
        wait_for_exit()
    finally:
        process.kill()
        process.wait()
        for pipe in filter(None, (process.stdin, process.stderr)):
            with suppress(OSError):  # buffered input has no reader
                pipe.close()


def run_ffmpeg(arguments: str, directory: Path) -> None:
    with open_ffmpeg(arguments, directory):
        pass
