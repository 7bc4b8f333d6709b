import random
from pathlib import Path

from pixeltalk.text.english.pronounce import homographs
from pixeltalk.text.english.pronounce.arpabet import PHONES
from pixeltalk.text.english.pronounce.readings import parse_reading
from pixeltalk.text.pronounce import Pronouncer

LINES = Path(__file__).with_name("everyday_homographs.txt").read_text("utf-8").splitlines()[1:]


def test_held_out_accuracy_is_at_least_95_percent(split_words):
    errors = []
    for line in LINES:
        text, reading = line.split(" = ")
        words = split_words(text)
        Pronouncer(weak_forms=False).pronounce(words)
        (word,) = (word for word in words if word.start == text.index("*") + 1)
        if word.phones != parse_reading(reading)[0].phones:
            errors.append(line)
    assert len(errors) <= 0.05 * len(LINES), errors


def test_readings_are_distinct_and_valid():
    for word, readings in homographs.load_homographs()["words"].items():
        sounds = [phones for _, phones, _ in readings]
        assert len(set(sounds)) == len(sounds) > 1, word
        for phones in sounds:
            assert set(phones.split()) <= set(PHONES), word
            assert phones.count("1") == 1, word


def test_phones_do_not_depend_on_where_a_sentence_is_flushed(split_words):
    rng = random.Random(2)
    pool = "read lead live wind tear bow used to the a I he will had yesterday fish up".split()
    for _ in range(100):
        text = " ".join(rng.choice(pool) + rng.choice(["", "", "", ","]) for _ in range(25))
        whole, incremental = split_words(text), split_words(text)
        Pronouncer().pronounce(whole)
        for end, word in enumerate(incremental, 1):
            if word.punctuation or end == len(incremental):
                Pronouncer().pronounce(incremental[:end])
        assert incremental == whole
