"""Scores the front end on the held-out words and names in modern_words.txt.

    python tests/bench/modern_words.py

A reading is correct if its consonants, primary stress and stressed vowel match an expected one.
"""

from pathlib import Path

from pixeltalk.frontend import read_sentences
from pixeltalk.text.english.pronounce.arpabet import demote_stress
from pixeltalk.text.english.pronounce.readings import parse_reading
from training.english.comparison import is_equivalent


def generate_stress_variants(phones):
    """Yield `phones` with each primary stress alone: CMUdict gives some words two."""
    yield phones
    demoted = demote_stress(phones)
    for index, phone in enumerate(phones):
        if phone.endswith("1"):
            yield (*demoted[:index], phone, *demoted[index + 1 :])


def is_correct(actual, reading):
    expected = [part.phones for part in parse_reading(reading)]
    return len(actual) == len(expected) and all(
        any(is_equivalent(variant, target) for variant in generate_stress_variants(phones))
        for phones, target in zip(actual, expected, strict=True)
    )


if __name__ == "__main__":
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    entries = [line.split(" = ") for line in lines if line and not line.startswith("#")]
    error_count = 0
    for written, readings in entries:
        actual = [word.phones for sentence in read_sentences(written) for word in sentence.words]
        if not any(is_correct(actual, reading) for reading in readings.split(" | ")):
            error_count += 1
            print(f"  {written}: {' | '.join(map(' '.join, actual))}")
    print(f"wrong: {error_count} of {len(entries)} ({error_count / len(entries):.1%})")
