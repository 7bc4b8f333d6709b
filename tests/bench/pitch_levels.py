"""Clipping and level for every voice, vocoder, pitch and intonation."""

import argparse
from itertools import product

import numpy as np

import pixeltalk

TEXT = "The lighthouse keeper had one rule: never answer the sea. Are you sure? No!"
PITCHES, INTONATIONS = range(-12, 13, 2), (0, 0.5, 1, 1.5, 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?")
    speaker = pixeltalk.load(parser.parse_args().model)
    print("| Voice | Vocoder | Most samples clipped | Level against the default, dB |")
    print("|---|---|---:|---:|")
    for voice, vocoder in product(speaker.voices, speaker.abilities.vocoders):
        options = {"voice": voice, "vocoder": vocoder, "batch": False}
        default_level = speaker.render(TEXT, **options).samples.std()
        clipped_fractions, levels_db = [], []
        for pitch, intonation in product(PITCHES, INTONATIONS):
            samples = speaker.render(TEXT, pitch=pitch, intonation=intonation, **options).samples
            clipped_fractions.append((np.abs(samples) >= 0.999).mean())
            levels_db.append(20 * np.log10(samples.std() / default_level))
        level_range = f"{min(levels_db):+.1f} to {max(levels_db):+.1f}"
        print(f"| {voice} | {vocoder} | {max(clipped_fractions):.3%} | {level_range} |", flush=True)


if __name__ == "__main__":
    main()
