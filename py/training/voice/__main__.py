"""Makes the bundled voices, or yours. Stop it at any time: the same command resumes."""

import argparse
import hashlib
import itertools
from collections.abc import Sequence
from pathlib import Path

import torch

from pixeltalk.errors import PixeltalkError
from pixeltalk.resources import DEFAULT_MODEL, MODELS_DIRECTORY
from training.voice import corpus, evaluate, prompts
from training.voice.examples import Example, Recording, prepare_examples
from training.voice.export import export_model
from training.voice.feature_predictor import train_feature_predictor
from training.voice.opus import Opus
from training.voice.recordings import load_recordings
from training.voice.teacher import get_language
from training.voice.train_acoustic import train_acoustic_model
from training.voice.train_vocoder import VocoderDataset, train_vocoder
from training.voice.warm_start import load_models

_UTTERANCES_PER_MINUTE = 14
# The acoustic model's steps, the vocoder's steps, and the peak learning rate.
_KOKORO_SCHEDULE, _OWN_VOICE_SCHEDULE = (2400, 1500, 1.2e-3), (500, 1000, 5e-4)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m training.voice", description=__doc__)
    add = parser.add_argument
    add("--opus", type=Path, required=True, help="opus-1.5.2.tar.gz")
    add(
        "--teacher",
        type=Path,
        required=True,
        nargs="+",
        help="for each voice, a Kokoro voice file or a directory of WAV files with transcripts",
    )
    add("--name", required=True, nargs="+", help="for each voice; the first is the default")
    add("--out", type=Path, required=True, help="the model directory to write")
    add("--prompts", type=Path, nargs="+", help="for Kokoro: files with a sentence a line")
    add("--work", type=Path, default=Path.home() / ".cache/pixeltalk-training", help="the cache")
    add("--start", type=Path, default=MODELS_DIRECTORY / DEFAULT_MODEL, help="the initial model")
    add("--recorded-minutes", type=float, default=4.3, help="of each Kokoro voice's audio")
    add("--predicted-minutes", type=float, default=21, help="of its features, without audio")
    add("--shortcut-steps", type=int, default=1800, help="of training the feature predictor")
    for index, flag in enumerate(["--steps", "--vocoder-steps"]):
        defaults = f"{_KOKORO_SCHEDULE[index]}, or {_OWN_VOICE_SCHEDULE[index]} with only WAV files"
        add(
            flag,
            type=int,
            help=f"of training the {['acoustic model', 'vocoder'][index]}: {defaults}",
        )
    add("--judged", type=int, default=30, help="sentences to score at the end")
    arguments = parser.parse_args()
    if not len(arguments.teacher) == len(arguments.name) == len(set(arguments.name)):
        parser.error("--name needs a different name for each --teacher")
    for path in [arguments.opus, *arguments.teacher, *(arguments.prompts or ())]:
        if not path.exists():
            parser.error(f"{path} is missing")
    if not arguments.prompts and not all(teacher.is_dir() for teacher in arguments.teacher):
        parser.error("a Kokoro voice needs --prompts")
    return arguments


def _synthesize_recordings(
    voice_files: Sequence[Path], opus: Opus, arguments: argparse.Namespace
) -> dict[Path, list[Recording]]:
    def synthesize(kind: str, minutes: float, opus: Opus | None) -> list[list[corpus.Arrays]]:
        jobs = []
        for file in voice_files:
            source = prompts.generate_prompts(arguments.prompts, seed=f"{kind} {file.stem}")
            if opus:  # a lone word's audio would be mostly its carrier's
                source = itertools.filterfalse(prompts.is_lone_word, source)
            tokens = list(itertools.islice(source, round(minutes * _UTTERANCES_PER_MINUTE)))
            jobs.append(corpus.CorpusJob(file, tokens, arguments.work / file.stem / kind))
        corpus.synthesize_corpus(jobs, opus)
        return [corpus.load_corpus(job.directory) for job in jobs]

    recorded = synthesize("recorded", arguments.recorded_minutes, opus)
    silent = synthesize("predicted", arguments.predicted_minutes, None)
    name = _compute_digest([voice_files, [*map(len, recorded)], arguments.shortcut_steps])
    checkpoint = arguments.work / f"predictor-{name}.pt"
    predictor = train_feature_predictor(recorded, arguments.shortcut_steps, checkpoint)
    return {
        file: [corpus.build_recording(u) for u in recorded[index]]
        + [corpus.build_recording(u, predictor.predict_features(u, index)) for u in silent[index]]
        for index, file in enumerate(voice_files)
    }


def _compute_digest(value: object) -> str:
    """Names a checkpoint, so that a changed corpus is never taken for one already learned."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def _summarize_examples(voices: Sequence[Sequence[Example]]) -> object:
    return [[(each.tokens, float(each.features.sum())) for each in voice] for voice in voices]


def main() -> None:
    arguments = parse_arguments()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    work, teachers = arguments.work, arguments.teacher
    work.mkdir(parents=True, exist_ok=True)
    opus, (model, vocoder) = (
        Opus(arguments.opus, work),
        load_models(arguments.start, arguments.name),
    )
    voice_files = [teacher for teacher in teachers if not teacher.is_dir()]
    recordings = _synthesize_recordings(voice_files, opus, arguments) if voice_files else {}
    voices = [
        prepare_examples(
            recordings.get(teacher) or load_recordings(teacher, opus, model.predict_frame_counts)
        )
        for teacher in teachers
    ]
    steps, vocoder_steps, rate = _KOKORO_SCHEDULE if voice_files else _OWN_VOICE_SCHEDULE
    steps, vocoder_steps = arguments.steps or steps, arguments.vocoder_steps or vocoder_steps
    name = _compute_digest([_summarize_examples(voices), steps])
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    train_acoustic_model(model.to(device), voices, steps, rate, work / f"acoustic-{name}.pt")
    dataset = VocoderDataset(voices, device)
    checkpoint = work / f"vocoder-{name}-{vocoder_steps}.pt"
    train_vocoder(vocoder.to(device), dataset, vocoder_steps, rate, checkpoint)
    languages = dict(zip(arguments.name, map(get_language, teachers), strict=True))
    export_model(model, vocoder, opus.read_fargan_weights(), languages, arguments.out)
    if arguments.judged:
        sentences = ["--sentences", str(evaluate.VALIDATION_SENTENCES)]
        evaluate.main(["--model", str(arguments.out), "--count", str(arguments.judged), *sentences])


if __name__ == "__main__":
    try:
        main()
    except PixeltalkError as error:
        raise SystemExit(str(error)) from None
