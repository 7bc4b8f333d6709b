"""Times the startup of `pixeltalk say`, and the parallel speed-up of long jobs. Linux only.

    python tests/bench/command_line.py BOOK.txt

It takes about three minutes.
"""

import argparse
import os
import re
import tempfile
from pathlib import Path
from statistics import median

from feature_table.native import compile_package, run_python

SAY = ("-m", "pixeltalk", "say")
SIMPLE_TEXT = "The birch canoe slid on the smooth planks."
COMPLEX_TEXT = "Dr. Zorblaxian paid $18.35 for the record at 9:05 AM on 3 May 2021."
RENDER = "import pixeltalk; pixeltalk.load().render(open('long.txt').read()).save('out.wav')"
STARTUP_JOBS = {
    '`python -c "import numpy, onnxruntime"`': ("-c", "import numpy, onnxruntime"),
    "`pixeltalk say`, one sentence": (*SAY, SIMPLE_TEXT, "-o", "out.wav"),
    "A longer one, with numbers, a homograph and an unknown name": (
        *SAY,
        COMPLEX_TEXT,
        "-o",
        "out.wav",
    ),
    "The same from a file, to MP3": (*SAY, "-f", "short.txt", "-o", "out.mp3"),
}
LONG_JOBS = {
    "`say` to WAV, with marks": (*SAY, "-f", "long.txt", "-o", "out.wav", "--marks", "out.json"),
    "`say` to Ogg": (*SAY, "-f", "long.txt", "-o", "out.ogg"),
    "`say` to MP3": (*SAY, "-f", "long.txt", "-o", "out.mp3"),
    "`say --each-line`": (*SAY, "-f", "lines.txt", "--each-line", "-o", "out"),
    "Python's `render` and `save`": ("-c", RENDER),
}


def measure_seconds(arguments):
    return run_python(*arguments)[0].seconds


def measure_startup(round_count):
    rows = [
        [measure_seconds(arguments) for arguments in STARTUP_JOBS.values()]
        for _ in range(round_count)
    ]
    medians = list(map(median, zip(*rows, strict=True)))
    print("| Start to finish | ms | Times the imports |\n|---|---:|---:|")
    for title, seconds in zip(STARTUP_JOBS, medians, strict=True):
        print(f"| {title} | {1000 * seconds:.0f} | {seconds / medians[0]:.2f} |")


def measure_long_jobs(character_count):
    cores = os.sched_getaffinity(0)
    print(f"\n| {character_count:,} characters | s on one core | s on {len(cores)} | Speed-up |")
    print("|---|---:|---:|---:|")
    for title, arguments in LONG_JOBS.items():
        os.sched_setaffinity(0, [min(cores)])
        serial = measure_seconds(arguments)
        os.sched_setaffinity(0, cores)
        parallel = measure_seconds(arguments)
        print(f"| {title} | {serial:.1f} | {parallel:.1f} | {serial / parallel:.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--characters", type=int, default=20_000)
    arguments = parser.parse_args()
    book = arguments.book.read_text("utf-8-sig")
    text = book[len(book) // 2 :][: arguments.characters]
    lines = re.findall(r"[A-Za-z][^.!?]*[.!?]", " ".join(text.split()))
    compile_package()
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        for name, content in {
            "short": COMPLEX_TEXT,
            "long": text,
            "lines": "\n".join(lines),
        }.items():
            Path(f"{name}.txt").write_text(content, "utf-8")
        measure_startup(arguments.rounds)
        measure_long_jobs(len(text))


if __name__ == "__main__":
    main()
