"""Scores and times the text front end.

    python tests/bench/text_reading.py DATA/text [--misses]

The directory holds nemo.jsonl (NVIDIA's NeMo-text-processing cases) and sentence-boundaries.jsonl
(the golden rules of Kevin S. Dias's pragmatic_segmenter).
"""

import argparse
import json
import re
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from text.support import format_words, read_document, read_text

TARGET_KINDS = ("cardinal", "decimal", "fraction", "measure", "money", "ordinal", "time")
SENTENCES = {
    "prose": "The old man walked slowly past the barn, and then he sat down by the river to rest.",
    "figures": "Dr. Lee paid $18.35 for 2 kg of apples at 10:45 AM on Oct. 2, 1999, in the USA.",
}
UNBOUNDED_UNITS = {
    "one word": "ab",
    "digits": "7",
    "no full stop": "the red fox ran and ",
    "dots": "a.",
}


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def normalize_reading(reading):
    """Without case, punctuation, "and" or "the"; "PM" and "p m" are the same."""
    return "".join(w for w in re.findall("[a-z]+", reading.lower()) if w not in ("and", "the"))


def score_readings(cases, misses):
    correct, total = Counter(), Counter(case["kind"] for case in cases)
    for case in cases:
        actual = format_words(read_text(case["text"]))
        if normalize_reading(actual) in map(normalize_reading, case["spoken"]):
            correct[case["kind"]] += 1
        elif misses:
            print(f"  {case['kind']}: {case['text']!r}: {actual!r}, not {case['spoken'][0]!r}")
    for kind in total:
        print(f"{kind:22}{correct[kind]:4} of {total[kind]}")
    hits, count = (sum(counter[kind] for kind in TARGET_KINDS) for counter in (correct, total))
    print(f"{', '.join(TARGET_KINDS)}: {hits} of {count}, {hits / count:.1%}")


def score_boundaries(cases, misses):
    correct = 0
    for case in cases:
        text = case["text"]
        starts = [s.words[0].start for s in read_document(text, format="text") if s.words]
        actual = [text[a:b] for a, b in zip([0, *starts[1:]], [*starts[1:], None], strict=True)]
        found, expected = (
            [re.sub(r"\W", "", s) for s in side] for side in (actual, case["sentences"])
        )
        correct += found == expected
        if misses and found != expected:
            print(f"  {case['name']}: {actual}")
    print(f"sentence boundaries: {correct} of {len(cases)}")


def measure_cpu_seconds(text):
    start = time.process_time()
    read_text(text)
    return time.process_time() - start


def measure_speed():
    for name, sentence in SENTENCES.items():
        read_text(sentence)
        print(f"{name}: {measure_cpu_seconds(f'{sentence} ' * 1000):.3f} ms a sentence")
    for name, unit in UNBOUNDED_UNITS.items():
        short, long = (
            measure_cpu_seconds(unit * (size // len(unit))) for size in (100_000, 1_000_000)
        )
        print(f"{name}: {short:.2f} s for 100 KB, {long:.2f} s for 1 MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each case that differs")
    arguments = parser.parse_args()
    score_readings(read_jsonl(arguments.directory / "nemo.jsonl"), arguments.misses)
    score_boundaries(
        read_jsonl(arguments.directory / "sentence-boundaries.jsonl"), arguments.misses
    )
    measure_speed()


if __name__ == "__main__":
    main()
