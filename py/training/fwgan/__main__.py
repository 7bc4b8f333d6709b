"""Trains FWGAN's weights. After an interruption, the same command resumes training."""

import argparse
from pathlib import Path

import torch

from pixeltalk.files import write_atomically
from pixeltalk.resources import MODELS_DIRECTORY
from training.fwgan import corpus, export
from training.fwgan.train import train_network
from training.voice.opus import Opus


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m training.fwgan",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--opus", type=Path, required=True, help="opus-1.5.2.tar.gz")
    add("--voices", nargs="+", default=["af_heart", "am_liam"], help="recorded by training.voice")
    add("--out", type=Path, default=MODELS_DIRECTORY / "fwgan/fwgan.bin", help="output blob")
    add("--work", type=Path, default=Path.home() / ".cache/pixeltalk-training", help="cache root")
    add("--steps", type=int, default=5500, help="steps of spectral-loss training")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    work_directory = arguments.work / "-".join(["fwgan", *arguments.voices])
    work_directory.mkdir(parents=True, exist_ok=True)
    directories = [arguments.work / voice / "recorded" for voice in arguments.voices]
    opus = Opus(arguments.opus, arguments.work)
    examples = corpus.load_corpus(directories, opus, work_directory / "corpus.pickle")
    weights = train_network(examples, arguments.steps, work_directory)
    with write_atomically(arguments.out) as file:
        file.write(export.serialize_blob(weights))


if __name__ == "__main__":
    main()
