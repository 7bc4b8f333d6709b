"""Scores and times the pronouncer on data that its models never saw.

    python tests/bench/pronunciation.py cmudict.dict HOMOGRAPHS SENTENCES [--misses]

HOMOGRAPHS is the directory of WikipediaHomographData's train.tsv and wordids.tsv, and SENTENCES a
file of one sentence a line.
"""

import argparse
import time
from pathlib import Path

from pixeltalk.text.english.frontend import EnglishFrontend
from pixeltalk.text.english.pronounce import g2p
from pixeltalk.text.english.pronounce.lookup import look_up_word, pronounce_word
from pixeltalk.text.english.pronounce.morphology import Morphology
from pixeltalk.text.events import Run
from pixeltalk.text.pronounce import Lexicon, Pronouncer, respell
from training.english.cmudict import is_held_out, read_cmudict
from training.english.corpus import get_fold_index, read_lines, read_wikipedia
from training.english.readings import load_readings


def print_accuracy(name, results):
    print(f"{name}: {100 * sum(results) / len(results):.1f}% of {len(results):,}")


def read_words(text):
    frontend = EnglishFrontend(Pronouncer(weak_forms=False))
    return [s.words for s in (*frontend.feed(Run(text, 0, len(text))), *frontend.close())]


def strip_stress(phones):
    return [phone.rstrip("012") for phone in phones]


def get_primary_stress(phones):
    return [phone[-1] == "1" for phone in phones if phone[-1].isdigit()]


def score_unknown_words(cmudict):
    words = [word for word in cmudict if word.isalpha() and is_held_out(word)]
    model, start_time = g2p.load_bundled_model(), time.process_time()
    predictions = {word: model.predict_phones(word) for word in words}
    print(f"a prediction: {1000 * (time.process_time() - start_time) / len(words):.2f} ms")

    def print_exact_matches(name, predicted):
        print_accuracy(
            name,
            [
                strip_stress(phones) in map(strip_stress, cmudict[word])
                for word, phones in predicted.items()
            ],
        )

    print_exact_matches("unknown words, G2P alone, stress aside", predictions)
    print_accuracy(
        "  as the first reading listed",
        [strip_stress(predictions[w]) == strip_stress(cmudict[w][0]) for w in words],
    )
    stressed = [
        get_primary_stress(predictions[w]) in map(get_primary_stress, cmudict[w]) for w in words
    ]
    print_accuracy("  syllables and main stress", stressed)
    for name, hidden in (("its family", lambda _, other: is_held_out(other)), ("it", str.__eq__)):
        predicted = {
            word: Morphology(
                lambda w, a=word, h=hidden: None if h(a, w) else look_up_word(w)
            ).derive_phones(word)
            for word in words
        }
        print_exact_matches(
            f"  after morphology, with {name} unlisted",
            {w: predicted[w] or predictions[w] for w in words},
        )


def score_homographs(directory, misses):
    expected_phones = {
        reading.name: reading.phones for reading in load_readings(directory / "wordids.tsv")
    }
    results = []
    for text, start, name in read_wikipedia(directory / "train.tsv"):
        if get_fold_index(text) == 0:
            predicted = [w.phones for words in read_words(text) for w in words if w.start == start]
            results.append(predicted == [expected_phones[name]])
            if misses and not results[-1]:
                print(f"  {name}: {text}")
    print_accuracy("homographs", results)


def score_respellings(cmudict):
    spelled = {phones: respell(phones) for phones in map(pronounce_word, list(cmudict)[::10])}
    print_accuracy("respell needs no ARPAbet", ["/" not in text for text in spelled.values()])
    round_trips = [
        Lexicon({"x": text}).find("x") == (("x", phones),) for phones, text in spelled.items()
    ]
    print_accuracy("respell reads back", round_trips)


def measure_speed(path):
    """Each sentence is new, so no lookup or prediction is served from a cache."""
    seconds, count, total = 0.0, 0, 0
    pronounce = Pronouncer.pronounce

    def pronounce_timed(self, words):
        nonlocal seconds
        start_time = time.process_time()
        pronounce(self, words)
        seconds += time.process_time() - start_time

    read_words("I read zorblax.")
    Pronouncer.pronounce = pronounce_timed
    durations_ms = []
    for line in read_lines([path])[:3000]:
        seconds = 0.0
        total += sum(map(len, read_words(line)))
        durations_ms.append(1000 * seconds)
        count += 1
    Pronouncer.pronounce = pronounce
    median, mean = sorted(durations_ms)[count // 2], sum(durations_ms) / count
    print(f"a sentence of {total / count:.0f} words: median {median:.3f} ms, mean {mean:.3f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("cmudict", "homographs", "sentences"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    measure_speed(args.sentences)
    score_homographs(args.homographs, args.misses)
    entries = read_cmudict(args.cmudict)
    score_unknown_words(entries)
    score_respellings(entries)
