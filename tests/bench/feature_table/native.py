"""The columns that run on CPython, each job in a new process."""

import compileall
import subprocess
import sys
from pathlib import Path

import pixeltalk
from feature_table.jobs import CHUNK_LENGTH, WARM_UP, Cost

# A child's peak RSS includes its parent's at the fork, so a small intermediate process spawns it.
_MEASURE_SCRIPT = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(bool(status))
"""


def compile_package():
    """As pip does when it installs. A checkout may have no bytecode."""
    compileall.compile_dir(Path(pixeltalk.__file__).parent, quiet=1)


def run_python(*arguments):
    """Return the Cost of a Python process, and the lines of its standard output."""
    command = [sys.executable, "-S", "-c", _MEASURE_SCRIPT, sys.executable, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr)
    *lines, last = result.stdout.splitlines()
    seconds, kibibytes = last.split()
    return Cost(float(seconds), 1024 * int(kibibytes)), lines


class _ProcessInterface:
    def __init__(self, directory, stack):
        compile_package()
        self._output = directory / "output"

    def measure(self, jobs):
        return map(self._measure_job, jobs)


class PythonInterface(_ProcessInterface):
    def supports_job(self, job):
        return True

    def _measure_job(self, job):
        script, output = Path(__file__).with_name("in_python.py"), f"{self._output}.{job.kind}"
        arguments = job.action, job.source, output, job.vocoder, job.load_count
        cost, lines = run_python(script, *arguments, CHUNK_LENGTH, WARM_UP)
        return cost._replace(seconds=float(lines[-1]))


class CommandInterface(_ProcessInterface):
    def supports_job(self, job):
        return job.action not in ("load", "stream")  # every job loads, and takes its text whole

    def _measure_job(self, job):
        if job.action == "open":
            return run_python("-m", "pixeltalk", "read", "-f", job.source)[0]
        text = [job.source.read_text("utf-8")] if job.action == "say" else ["-f", job.source]
        outputs = ["-o", f"{self._output}.{job.kind}"]
        if job.kind in ("vtt", "json"):
            outputs = ["-o", f"{self._output}.wav", "--marks", outputs[1]]
        vocoder = ["--vocoder", job.vocoder] if job.vocoder else []
        return run_python("-m", "pixeltalk", "say", *text, *outputs, *vocoder)[0]
