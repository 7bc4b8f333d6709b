"""A person's own corpus: a directory of WAV files with transcripts."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import soundfile
import soxr

from pixeltalk.documents import decode
from pixeltalk.engines.pivo import phrases
from pixeltalk.engines.pivo.questions import resolve_question_mark
from pixeltalk.errors import InputError
from pixeltalk.frontend import read_sentences
from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.opus_features import PITCH_INDEX, VOICING_INDEX
from pixeltalk.vocoders.source_filter.equations import REFERENCE_HZ, SAMPLE_RATE
from training.voice.align import estimate_token_frames
from training.voice.examples import Recording, resample_for_opus
from training.voice.opus import Opus

_METADATA_FILE = "metadata.csv"
_MIN_CLIP_COUNT, _MAX_CLIP_SECONDS = 20, 30
_MIN_VOICING = 0.1  # Opus's feature is a correlation less 0.5
_PEAK = 0.6  # near the level at which the bundled voices were measured
_PADDING_SAMPLES = SAMPLE_RATE // 5  # of silence, since alignment ends each clip in some


def _read_text(file: Path) -> str:
    return decode(file.read_bytes())


def read_transcripts(directory: Path) -> dict[Path, list[str]]:
    """Each WAV file's tokens, from the text file of its name or else from LJSpeech's table."""
    table = (
        _read_text(directory / _METADATA_FILE).splitlines()
        if (directory / _METADATA_FILE).exists()
        else []
    )
    rows = [line.split("|") for line in table if "|" in line]
    listed = {Path(row[0].strip()).name.removesuffix(".wav"): row[-1] for row in rows}
    clips = [f for f in sorted(directory.rglob("[!.]*")) if f.suffix.lower() == ".wav"]
    if len(clips) < _MIN_CLIP_COUNT:
        raise InputError(
            f"{directory} has {len(clips)} WAV files; a voice needs at least {_MIN_CLIP_COUNT}"
        )
    transcripts = {}
    for clip in clips:
        sidecar = clip.with_suffix(".txt")
        text = _read_text(sidecar) if sidecar.exists() else listed.get(clip.stem)
        if text is None:
            raise InputError(f"{clip} has no transcript, in {sidecar.name} or in {_METADATA_FILE}")
        sentences = read_sentences(text, format="text")
        if not (words := [word for each in sentences for word in each.words]):
            raise InputError(f"the transcript of {clip} has no words of English")
        transcripts[clip] = resolve_question_mark(phrases.tokenize_phrase(words)[0])
    return transcripts


def read_samples(clip: Path) -> Floats:
    """Mono at 24 kHz, whatever the file holds."""
    try:
        channels, rate = soundfile.read(clip, dtype="float32", always_2d=True)
    except soundfile.SoundFileError as error:
        raise InputError(f"{clip} cannot be read: {error}") from error
    if len(channels) > _MAX_CLIP_SECONDS * rate:
        raise InputError(
            f"{clip} is longer than {_MAX_CLIP_SECONDS} seconds: cut it into sentences"
        )
    mono: Floats = soxr.resample(channels.mean(axis=1), rate, SAMPLE_RATE)
    if not mono.any():
        raise InputError(f"{clip} is silent")
    return np.pad(mono * (_PEAK / np.abs(mono).max()), _PADDING_SAMPLES)


def estimate_f0(features: Floats) -> Floats:
    """Opus's pitch in hertz, smoothed, and continuous through unvoiced frames."""
    voicing, indices = features[:, VOICING_INDEX], np.arange(len(features))
    is_voiced = voicing >= min(_MIN_VOICING, float(voicing.max()))
    octaves = np.interp(indices, indices[is_voiced], features[is_voiced, PITCH_INDEX])
    smoothed = np.convolve(np.pad(octaves, 1, "edge"), [0.25, 0.5, 0.25], "valid")
    return np.asarray(REFERENCE_HZ * 2**smoothed, np.float32)


def load_recordings(
    directory: Path, opus: Opus, predict_frame_counts: Callable[[Sequence[str]], Floats]
) -> list[Recording]:
    """`predict_frame_counts` gives typical durations for tokens, from which alignment starts."""
    recordings = []
    for clip, tokens in read_transcripts(directory).items():
        samples = read_samples(clip)
        features = opus.extract_features(resample_for_opus(samples))
        utterance = estimate_token_frames(tokens, features, predict_frame_counts(tokens), clip)
        recordings.append(Recording(utterance, estimate_f0(features), samples))
    return recordings
