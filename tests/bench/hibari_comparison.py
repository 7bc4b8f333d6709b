"""Times text to audio on one core of CPython, alternating pixeltalk and hibari-tts. Linux only.

    pip install "hibari-tts[fast]"
    python tests/bench/hibari_comparison.py SENTENCES.txt

The file has one sentence per line. Each time is the median over the rounds, after a warm-up round.
hibari-tts runs its bundled int8 voice on one thread, with SciPy.
"""

import argparse
import os
import time
from importlib.metadata import version
from pathlib import Path
from statistics import median


def load_synthesizers(voice, vocoder):
    """Return {name: function from text to seconds of audio}, and a description of the setup."""
    import scipy  # without it, hibari silently uses slower signal processing
    from hibari import Hibari

    import pixeltalk

    speaker, hibari = pixeltalk.load(voice=voice), Hibari(threads=1)
    vocoder = vocoder or speaker.abilities.vocoders[0]
    synthesizers = {
        "pixeltalk": lambda text: speaker.render(text, vocoder=vocoder).duration,
        "hibari-tts": lambda text: len(hibari(text)) / hibari.sample_rate,
    }
    return synthesizers, (
        f"pixeltalk: {speaker.voice}, {vocoder}, {speaker.sample_rate} Hz. hibari-tts "
        f"{version('hibari-tts')}: {hibari.voice}, SciPy {scipy.__version__}, "
        f"{hibari.sample_rate} Hz."
    )


def measure_cost(synthesize, texts, clock):
    """Return milliseconds per second of audio."""
    start = clock()
    audio_seconds = sum(map(synthesize, texts))
    return 1000 * (clock() - start) / audio_seconds


def measure_medians(synthesizers, texts, round_count, clock):
    costs = {name: [] for name in synthesizers}
    for round_index in range(1 + round_count):
        for name in sorted(synthesizers, reverse=round_index % 2):
            costs[name].append(measure_cost(synthesizers[name], texts, clock))
    return [median(values[1:]) for values in costs.values()]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("sentences", type=Path)
    add("--count", type=int, default=50, help="number of lines to use (default: 50)")
    add("--rounds", type=int, default=7)
    add("--voice", help="pixeltalk's voice")
    add("--vocoder", help="pixeltalk's vocoder")
    add("--cpu-time", action="store_true", help="measure CPU time, for a machine under load")
    arguments = parser.parse_args()
    lines = arguments.sentences.read_text("utf-8-sig").splitlines()
    sentences = [line for line in lines if line.strip()][: arguments.count]
    if not sentences or arguments.rounds < 1:
        parser.error(f"need a sentence and a round; got {len(sentences)} and {arguments.rounds}")
    # Set before NumPy and onnxruntime are imported, so that they size their thread pools for it.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    synthesizers, description = load_synthesizers(arguments.voice, arguments.vocoder)
    clock = time.process_time if arguments.cpu_time else time.perf_counter
    print(f"{description}\n")
    print(f"| {len(sentences)} sentences, ms per second of audio | pixeltalk | hibari-tts ", end="")
    print("| hibari-tts / pixeltalk |\n|---|---:|---:|---:|")
    workloads = {"Sentence by sentence": sentences, "As one text": [" ".join(sentences)]}
    for title, texts in workloads.items():
        pixeltalk_ms, hibari_ms = measure_medians(synthesizers, texts, arguments.rounds, clock)
        ratio = hibari_ms / pixeltalk_ms
        print(f"| {title} | {pixeltalk_ms:.2f} | {hibari_ms:.2f} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    main()
