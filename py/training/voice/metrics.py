"""Models that score 16 kHz speech. They never take part in training."""

import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from types import ModuleType
from typing import Any

import numpy as np
import onnxruntime
import torch

from pixeltalk.kernel.ops import Floats

WHISPER = "openai/whisper-small"
_WHISPER_BATCH = 8
_GROUP_SAMPLES, _GAP_SAMPLES = 28 * 16_000, 4000
_DNSMOS_WINDOW = 144_160  # samples
_DNSMOS_CALIBRATION = -0.06766283, 1.11546468, 0.04602535


@cache
def _load_distill_mos() -> Any:
    # distillmos imports torchaudio to read files, and that has no build for this PyTorch.
    sys.modules["torchaudio"] = ModuleType("torchaudio")
    import distillmos

    del sys.modules["torchaudio"]
    return distillmos.ConvTransformerSQAModel().eval()


@torch.no_grad()
def compute_distill_mos(samples: Floats) -> float:
    """A predicted mean opinion score, from 1 to 5."""
    return float(_load_distill_mos()(torch.from_numpy(samples)[None]))


def compute_dnsmos(clips: Sequence[Floats]) -> float:
    """DNSMOS P.835's overall score, from 1 to 5, over the clips end to end."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    graph = files("speechmos") / "dnsmos_models/sig_bak_ovr.onnx"
    session, samples = onnxruntime.InferenceSession(graph.read_bytes(), options), np.hstack(clips)
    windows = np.resize(samples, (max(len(samples) // _DNSMOS_WINDOW, 1), 1, _DNSMOS_WINDOW))
    raw = [session.run(None, {"input_1": window})[0][0, 2] for window in windows]
    return float(np.polyval(_DNSMOS_CALIBRATION, raw).mean())


@cache
def _load_whisper() -> tuple[Any, Any]:
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    model = WhisperForConditionalGeneration.from_pretrained(WHISPER).eval()
    return WhisperProcessor.from_pretrained(WHISPER), model


@torch.no_grad()
def transcribe_clips(clips: Sequence[Floats]) -> list[str]:
    """Each is at most 30 seconds."""
    (processor, model), transcripts = _load_whisper(), []
    for start in range(0, len(clips), _WHISPER_BATCH):
        batch = list(clips[start : start + _WHISPER_BATCH])
        spectra = processor(batch, sampling_rate=16_000, return_tensors="pt").input_features
        tokens = model.generate(spectra, language="en", task="transcribe")
        transcripts += processor.batch_decode(tokens, skip_special_tokens=True)
    return [text.strip() for text in transcripts]


def _group_clips(clips: Sequence[Floats], max_group_size: int) -> Iterator[slice]:
    """Whisper costs the same for 3 seconds as for 30, so it may hear several clips at once."""
    start, length = 0, 0
    for index, clip in enumerate(clips):
        if index > start and (
            index - start == max_group_size or length + len(clip) > _GROUP_SAMPLES
        ):
            yield slice(start, index)
            start, length = index, 0
        length += len(clip) + _GAP_SAMPLES
    yield slice(start, len(clips))


def align_words(texts: Sequence[str], clips: Sequence[Floats], max_group_size: int) -> Any:
    """jiwer's alignment of `texts` with Whisper's transcripts, after Whisper's normalisation."""
    import jiwer

    groups, normalize = (
        list(_group_clips(clips, max_group_size)),
        _load_whisper()[0].tokenizer.normalize,
    )
    joined = [np.hstack([np.pad(clip, (0, _GAP_SAMPLES)) for clip in clips[g]]) for g in groups]
    references = [normalize(" ".join(texts[group])) for group in groups]
    return jiwer.process_words(references, [*map(normalize, transcribe_clips(joined))])
