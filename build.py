"""Set up a checkout, then run one job: python3 build.py serve | site | test | bench [ARGUMENTS].

Standard library only, since it runs before anything is installed.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE, STDOUT

ROOT = Path(__file__).resolve().parent
VENV_DIRECTORY = ROOT / ".venv"
PYTHON = VENV_DIRECTORY / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
VERSION_FILE = ROOT / ".python-version"
DIST = ROOT / "dist"
CHROMIUM_NAMES = "chromium", "chromium-browser", "google-chrome"
MAX_WORKERS = 2  # with more, the real-time audio tests underrun

Command = tuple[str | Path, ...]


def run_command(*command: str | Path, cwd: Path | None = ROOT) -> None:
    if status := subprocess.run(command, cwd=cwd, check=False).returncode:
        sys.exit(status)


def run_in_parallel(*commands: Command) -> None:
    """Run `commands` in order on up to MAX_WORKERS workers, printing each output as it ends."""

    def run_and_report(command: Command) -> bool:
        start_time = time.monotonic()
        result = subprocess.run(command, cwd=ROOT, stdout=PIPE, stderr=STDOUT, check=False)
        heading = f"$ {' '.join(map(str, command))}  # {time.monotonic() - start_time:.0f} s"
        print(f"\n{heading}\n{result.stdout.decode(errors='replace')}", end="", flush=True)
        return result.returncode != 0

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_WORKERS)) as pool:
        failure_count = sum(pool.map(run_and_report, commands))
    if failure_count:
        sys.exit(f"build.py: {failure_count} of the {len(commands)} commands above failed")


def require_chromium() -> None:
    if not any(map(shutil.which, CHROMIUM_NAMES)):
        sys.exit(
            f"build.py: the browser tests need Chromium on PATH ({', '.join(CHROMIUM_NAMES)}).\n"
            "Install it: on Debian, `apt-get install chromium chromium-headless-shell`; elsewhere,"
            " see https://www.chromium.org/getting-involved/download-chromium/\n"
            "To run the other tests: python3 build.py test --ignore=tests/browser"
        )


def find_npm() -> str:
    return shutil.which("npm") or sys.exit("build.py: npm is missing: install Node.js 26 or later")


def run_if_changed(stamp_path: Path, input_path: Path, *command: str | Path) -> None:
    """Run `command`, unless it has succeeded since `input_path` last changed."""
    digest = hashlib.sha256(bytes(input_path) + input_path.read_bytes()).hexdigest()
    if not stamp_path.exists() or stamp_path.read_text() != digest:
        run_command(*command)
        stamp_path.write_text(digest)


def find_pinned_python() -> str:
    version = VERSION_FILE.read_text().strip()
    if sys.version.startswith(f"{version}."):
        return sys.executable
    return shutil.which(f"python{version}") or sys.exit(
        f"build.py: pixeltalk needs Python {version}: run this with it, or put it on PATH"
    )


def install_python(extras: str = "") -> None:
    create_venv = find_pinned_python(), "-m", "venv", "--clear", VENV_DIRECTORY
    run_if_changed(VENV_DIRECTORY / "made", VERSION_FILE, *create_venv)
    pip = PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extras}]" if extras else "."
    run_if_changed(
        VENV_DIRECTORY / f"installed-{extras or 'package'}", ROOT / "pyproject.toml", *pip
    )


def install_development() -> None:
    install_python("dev")
    run_if_changed(ROOT / "node_modules/.installed", ROOT / "package-lock.json", find_npm(), "ci")


def build_site(arguments: list[str]) -> None:
    install_python()
    run_command(PYTHON, "-m", "pixeltalk", "site", DIST, *arguments, cwd=None)


def serve_site(arguments: list[str]) -> None:
    install_python()
    run_command(PYTHON, "-m", "pixeltalk", "serve", DIST, *arguments, cwd=None)


def run_tests(arguments: list[str]) -> None:
    """With arguments, run only pytest and pass them to it."""
    if not arguments:
        require_chromium()
    install_development()
    pytest: Command = PYTHON, "-m", "pytest"
    if arguments:
        return run_command(*pytest, *arguments)
    run_command(PYTHON, "-m", "ruff", "check")
    run_command(PYTHON, "-m", "ruff", "format", "--check")
    pytest += "-q", "--durations=5"
    library, browser, pyodide = "tests/browser/library", "tests/browser", "tests/pyodide"
    run_in_parallel(  # longest first, so that the workers finish together
        (*pytest, library),
        (*pytest, browser, f"--ignore={library}"),
        (*pytest, f"--ignore={browser}", f"--ignore={pyodide}"),
        (*pytest, pyodide),
        (PYTHON, "-m", "mypy"),
        (find_npm(), "run", "--silent", "check"),
    )


def run_benchmark(arguments: list[str]) -> None:
    install_development()
    run_command(PYTHON, ROOT / "tests/bench/race.py", *arguments, cwd=None)


def main() -> None:
    jobs = {"serve": serve_site, "site": build_site, "test": run_tests, "bench": run_benchmark}
    if len(sys.argv) < 2 or sys.argv[1] not in jobs:
        sys.exit(f"usage: python3 build.py {' | '.join(jobs)} [ARGUMENTS]")
    try:
        jobs[sys.argv[1]](sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
