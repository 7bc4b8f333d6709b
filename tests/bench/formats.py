"""CPU time to the first event and to the last, for files and for pathological text."""

import argparse
import time
from functools import partial
from pathlib import Path

from pixeltalk.documents import open_document, parse

PATHOLOGICAL_UNITS = {
    None: ["*", "[", "<", "[a](", "<!--", "`a``", "> ", "a\n"],
    "html": ["<", "<a ", "<!--", "<p>a", "a<br>"],
    "ssml": ["a&amp;", "<break/>"],
}


def print_timing(name, create_document):
    start = time.process_time()
    events = create_document().events()
    next(events, None)
    first = time.process_time() - start
    for _ in events:
        pass
    print(f"{name:40} {first * 1000:10.1f} {(time.process_time() - start) * 1000:10.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    print(f"{'':40} {'first ms':>10} {'all ms':>10}")
    for path in parser.parse_args().files:
        create_document = partial(open_document, path.read_bytes(), path.name)
        text = create_document().text  # excludes the imports from the timing
        print_timing(path.name, create_document)
        if path.suffix == ".txt":
            print_timing("  repeated to 20 MB", partial(parse, text * (20_000_000 // len(text))))
    for format, units in PATHOLOGICAL_UNITS.items():
        for unit in units:
            for size in (20_000, 200_000):
                text = unit * (size // len(unit))
                print_timing(
                    f"{size // 1000} KB of {unit!r}, {format}", partial(parse, text, format)
                )


if __name__ == "__main__":
    main()
