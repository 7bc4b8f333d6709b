"""Scores a model on sentences that it never trained on: python -m training.voice.evaluate."""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
import soundfile
import soxr
import torch

import pixeltalk
from pixeltalk import hosts
from pixeltalk.engines.pivo.phrases import tokenize_phrase
from pixeltalk.engines.pivo.questions import resolve_question_mark
from pixeltalk.kernel import matvec
from pixeltalk.kernel.ops import Floats
from pixeltalk.kernel.probe import select_product
from pixeltalk.kernel.reference import NumpyProgram
from pixeltalk.kernel.simd import SimdProgram
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.resources import Model, resolve_model_path
from pixeltalk.vocoders.fargan import Fargan, quantize_weights
from pixeltalk.vocoders.fargan.vocoder_weights import load_weights
from pixeltalk.vocoders.opus_features import validate_features
from pixeltalk.vocoders.source_filter.equations import SAMPLE_RATE
from training.voice import metrics
from training.voice.examples import resample_for_opus
from training.voice.spectra import BAND_EDGES_HZ, measure_bands
from training.voice.teacher import run_teacher

TEST_SENTENCES = Path(__file__).with_name("test_sentences.txt")  # for reports, and no choice
VALIDATION_SENTENCES = Path(__file__).with_name("validation_sentences.txt")
_CLIP_FRAMES = 400


def report_quality(name: str, clips: Sequence[Floats]) -> None:
    """`clips` are at 24 kHz."""
    resampled = [resample_for_opus(clip) for clip in clips]
    mos, dnsmos = (
        fmean(map(metrics.compute_distill_mos, resampled)),
        metrics.compute_dnsmos(resampled),
    )
    print(f"{name}: Distill-MOS {mos:.3f}, DNSMOS {dnsmos:.3f}, on {len(clips)} sentences")
    levels, harmonicities = measure_bands(np.hstack(clips))
    print(f"  bands up to {BAND_EDGES_HZ[1:]} Hz: {levels.round(1)} dB", end=", ")
    print(f"harmonicity {harmonicities.round(2)}", flush=True)


def report_word_errors(
    name: str, texts: Sequence[str], clips: Sequence[Floats], max_group_size: int
) -> None:
    result = metrics.align_words(texts, [resample_for_opus(x) for x in clips], max_group_size)
    for words, transcript, edits in zip(
        result.references, result.hypotheses, result.alignments, strict=True
    ):
        for edit in (edit for edit in edits if edit.type != "equal"):
            expected = words[edit.ref_start_idx : edit.ref_end_idx]
            print(f"  {expected} was heard as {transcript[edit.hyp_start_idx : edit.hyp_end_idx]}")
    print(f"{name}: WER {result.wer:.2%}, on {len(texts)} sentences", flush=True)


def _generate_clips(
    arguments: argparse.Namespace, texts: Sequence[str]
) -> Iterator[tuple[str, list[Floats]]]:
    """A name and its clips at 24 kHz, for each voice to score."""
    if arguments.clips:
        paths = sorted(arguments.clips.glob("*.wav"))[: len(texts)]
        files = (soundfile.read(path, dtype="float32") for path in paths)
        yield arguments.clips.name, [soxr.resample(x, rate, SAMPLE_RATE) for x, rate in files]
        return
    speaker = pixeltalk.load(arguments.model)
    if arguments.teacher:
        phrases = [[word for each in speaker.read(text) for word in each.words] for text in texts]
        prompts = [resolve_question_mark(tokenize_phrase(words)[0]) for words in phrases]
        outputs = [run_teacher(p, arguments.teacher, speed=arguments.speed or 1) for p in prompts]
        yield arguments.teacher.stem, [each.samples for each in outputs if each.samples is not None]
        return
    for voice in [arguments.voice] if arguments.voice else speaker.voices:
        options = {"voice": voice, "speed": arguments.speed, "vocoder": arguments.vocoder}
        speeches = (speaker.render(text, **options) for text in texts)
        yield voice, [soxr.resample(s.samples, s.sample_rate, SAMPLE_RATE) for s in speeches]


def report_fargan_backends(model: Model, features_file: Path) -> None:
    """Each SIMD product beside NumPy. The relaxed ones all give the same samples."""
    weights = load_weights(ModelDirectory(resolve_model_path(model)))
    instantiate, vocoders = hosts.current().instantiate, {"numpy": Fargan(weights, NumpyProgram)}
    for product in (matvec.PLAIN, select_product(instantiate)):
        backend = partial(SimdProgram, instantiate=instantiate, product=product)
        vocoders[product.name] = Fargan(quantize_weights(weights), backend)
    frames = validate_features(np.fromfile(features_file, np.float32))
    for name, vocoder in vocoders.items():
        samples = vocoder.stream().push(frames, last=True)
        clips = np.array_split(samples, max(len(frames) // _CLIP_FRAMES, 1))
        print(f"{name}: Distill-MOS {fmean(map(metrics.compute_distill_mos, clips)):.3f}")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--model", help="a directory (default: the bundled model)")
    add("--voice", help="default: each in turn")
    add("--vocoder")
    add("--speed", type=float)
    add("--sentences", type=Path, default=TEST_SENTENCES, help="one a line")
    add("--count", type=int, help="use only the first so many")
    add("--transcribed", type=int, help="give Whisper only the first so many of those")
    add("--together", type=int, default=10, help="the most sentences that Whisper hears at once")
    add("--teacher", type=Path, help="score this Kokoro voice instead")
    add("--clips", type=Path, help="score this directory's WAV files instead, one a sentence")
    add("--features", type=Path, help="score FARGAN's back ends on these instead")
    arguments = parser.parse_args(argv)
    torch.set_num_threads(1)
    if arguments.features:
        report_fargan_backends(arguments.model, arguments.features)
        return
    texts = arguments.sentences.read_text("utf-8").splitlines()[: arguments.count]
    for name, clips in _generate_clips(arguments, texts):
        report_quality(name, clips)
        if transcribed := texts[: arguments.transcribed]:
            report_word_errors(name, transcribed, clips[: len(transcribed)], arguments.together)


if __name__ == "__main__":
    main()
