"""Misreadings that users of other speech engines report. The readings are model-labelled."""

import json
from pathlib import Path

import pytest

from text.support import format_words, read_document

LINES = Path(__file__).with_name("reported-misreadings.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_reading_matches_an_expected_variant(case):
    assert format_words(read_document(case["text"])).lower() in case["spoken"]
    assert format_words(read_document(iter(case["text"]))).lower() in case["spoken"]
