"""Prints the time and peak memory of each feature through each interface, at two sizes. Linux only.

    python tests/bench/features.py BOOK.txt BOOK.epub [--rows word mp3] [--columns python]

A chapter is a tenth of BOOK.txt, and a passage a twentieth of that. For a book of three hours, the
whole table takes about twenty minutes on two cores.
"""

import argparse
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from feature_table import browser, native
from feature_table.jobs import ROWS, Corpus

COLUMNS = {
    "page": ("Page", browser.PageInterface),
    "javascript": ("JavaScript", browser.LibraryInterface),
    "python": ("Python", native.PythonInterface),
    "command": ("Command line", native.CommandInterface),
}
NOTES = """
Each cell is the usual size → ten times that. Memory is the peak resident size of the process, or
of the tab. Only the command line's times include its start. The page is timed to its first sound
for a word and a sentence, until it shows an EPUB that is opened, and else to a finished download.
Python and JavaScript hold all the audio for a word, a sentence and an export, and else stream it.
"""


def format_cost(cost):
    if cost is None:
        return "not run"
    seconds = f"{cost.seconds:.3g} s" if cost.seconds >= 1 else f"{1000 * cost.seconds:.0f} ms"
    return f"{seconds}, {cost.peak_bytes / 1e6:.0f} MB"


def measure_cell(interface, jobs, cost_cache):
    """`cost_cache` avoids repeating a job: ten chapters equal the book."""
    if not interface.supports_job(jobs[0]):
        return "–"
    if missing := [job for job in jobs if job and job not in cost_cache]:
        cost_cache.update(zip(missing, interface.measure(missing), strict=True))
    return " → ".join(format_cost(cost_cache.get(job)) for job in jobs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("text", type=Path)
    add("epub", type=Path)
    add("--rows", nargs="+", choices=ROWS, default=ROWS)
    add("--columns", nargs="+", choices=COLUMNS, default=COLUMNS)
    add("--ten-books", action="store_true", help="also speak each book ten times over: two hours")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        corpus = Corpus(arguments.text, arguments.epub, directory, arguments.ten_books)
        titles, classes = zip(*map(COLUMNS.get, arguments.columns), strict=True)
        columns = [(interface_class(directory, stack), {}) for interface_class in classes]
        print("| Feature |", " | ".join(titles), "|\n|---|" + "---|" * len(titles))
        for title, create_job in map(ROWS.get, arguments.rows):
            jobs = [create_job(corpus, scale) for scale in (1, 10)]
            cells = [measure_cell(interface, jobs, cost_cache) for interface, cost_cache in columns]
            print(f"| {title} |", " | ".join(cells), "|", flush=True)
    print(NOTES)


if __name__ == "__main__":
    main()
