"""Measures the error of Supertonic's estimated marks, on speech whose word times are known.

    python tests/bench/supertonic_marks.py SENTENCES.txt [--count 120] [--skip 0]

The bundled voices speak the file's lines, three at a time. The estimator gets only their audio.
"""

import argparse
import time
from pathlib import Path

import numpy as np

import pixeltalk
from pixeltalk.engines.supertonic.alignment import align_words
from pixeltalk.engines.supertonic.sounds import estimate_phones


def estimate_by_alignment(speech, words, get_phones):
    units = [(get_phones(word), bool(word.punctuation)) for word in words]
    _, sounds = align_words(units, speech.samples, speech.sample_rate)
    return np.array([word_sounds[0].start for word_sounds in sounds]) / speech.sample_rate


def estimate_by_length(speech, words):
    sizes = np.cumsum([0, *(len(word.word) + 1 for word in words)])
    return sizes[:-1] / sizes[-1] * speech.duration


ESTIMATORS = {
    "phones and audio (English)": lambda *arguments: estimate_by_alignment(
        *arguments, lambda word: word.phones
    ),
    "letters and audio (other languages)": lambda *arguments: estimate_by_alignment(
        *arguments, lambda word: estimate_phones(word.word)
    ),
    "letters alone, for scale": estimate_by_length,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--count", type=int, default=120)
    parser.add_argument("--skip", type=int, default=0)
    arguments = parser.parse_args()
    lines = arguments.sentences.read_text().splitlines()[arguments.skip :][: arguments.count]
    speaker, passages = pixeltalk.load(), []
    for index in range(0, len(lines), 3):
        text = " ".join(lines[index : index + 3])
        words = [word for sentence in speaker.read(text) for word in sentence.words]
        passages.append(
            (speaker.render(text, voice=speaker.voices[index // 3 % len(speaker.voices)]), words)
        )
    true_times = np.array([word.time for speech, _ in passages for word in speech.words])
    seconds = sum(speech.duration for speech, _ in passages)
    print(f"Error in the starts of {len(true_times)} words, in {seconds:.0f} s of speech")
    for name, estimate in ESTIMATORS.items():
        start_time = time.process_time()
        errors = 1000 * np.abs(
            np.concatenate([estimate(*passage) for passage in passages]) - true_times
        )
        cost = 1000 * (time.process_time() - start_time) / seconds
        median, p95 = np.percentile(errors, [50, 95])
        print(f"{name}: median {median:.0f} ms, 95% within {p95:.0f} ms; {cost:.1f} ms a second")


if __name__ == "__main__":
    main()
