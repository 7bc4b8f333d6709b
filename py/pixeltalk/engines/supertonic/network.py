"""The four graphs and the denoising loop. Batches are padded and masked."""

import random
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixeltalk.engines.supertonic.alphabet import create_length_masks
from pixeltalk.engines.supertonic.config import Config
from pixeltalk.engines.supertonic.styles import VoiceStyle
from pixeltalk.errors import ModelError
from pixeltalk.hosts.protocol import Graph, Host
from pixeltalk.kernel.ops import Floats
from pixeltalk.model_store.directory import ModelDirectory

MAX_FRAMES = 999  # the length of the estimator's position table

type EncodedText = tuple[
    NDArray[np.int64], Floats
]  # ids [batch, length] and masks [batch, 1, length]


class Graphs(NamedTuple):
    duration_predictor: Graph
    text_encoder: Graph
    vector_estimator: Graph
    vocoder: Graph


GRAPH_FILES = tuple(f"onnx/{name}.onnx" for name in Graphs._fields)


def generate_noise(seed: str, channel_count: int, frame_count: int) -> Floats:
    """Return normal noise [channel_count, frame_count]. np.random would add megabytes to a site."""
    bits = np.frombuffer(random.Random(seed).randbytes(16 * channel_count * frame_count), "<u8")
    radius, angle = ((bits >> 11) + 0.5).reshape(frame_count, channel_count, 2).T / 2.0**53
    normal: Floats = (np.sqrt(-2 * np.log(radius)) * np.cos(2 * np.pi * angle)).astype(np.float32)
    return normal


def _validate_output(output: Floats, shape: tuple[int, ...], graph: str) -> Floats:
    if output.shape != shape:
        raise ModelError(f"onnx/{graph}.onnx gives the shape {output.shape}, not {shape}")
    if not np.isfinite(output).all():
        raise ModelError(f"onnx/{graph}.onnx gives values that are not numbers")
    return output


class Network:
    def __init__(self, config: Config, graphs: Graphs, host: Host) -> None:
        self.config, self._graphs, self._hold = config, graphs, host.hold

    @classmethod
    async def load(cls, config: Config, directory: ModelDirectory, host: Host) -> Network:
        paths, graphs = [directory.path(name) for name in GRAPH_FILES], []
        async with AsyncExitStack() as on_failure:
            for path, name in zip(paths, GRAPH_FILES, strict=True):
                graphs.append(await host.open_graph(path, name, heavy=True))
                on_failure.push_async_callback(graphs[-1].release)
            on_failure.pop_all()
        return cls(config, Graphs(*graphs), host)

    async def predict_durations(
        self, text: EncodedText, styles: Sequence[VoiceStyle]
    ) -> list[float]:
        """Return each row's duration in seconds at speed 1."""
        duration_style = np.concatenate([style.duration_style for style in styles])
        feeds = {"text_ids": text[0], "style_dp": duration_style, "text_mask": text[1]}
        seconds, *_ = await self._graphs.duration_predictor.run(feeds, 1)
        return list(map(float, _validate_output(seconds, (len(styles),), "duration_predictor")))

    async def denoise_latents(
        self,
        text: EncodedText,
        styles: Sequence[VoiceStyle],
        noises: Sequence[Floats],
        steps: int,
        on_step: Callable[[], Awaitable[None]],
    ) -> list[Floats]:
        """Denoise rows [channel_count, frame_count]. Only the final latents leave onnxruntime."""
        lengths, row_count = [row.shape[-1] for row in noises], len(noises)
        padded = np.zeros((row_count, self.config.channel_count, max(lengths)), np.float32)
        for row, values in zip(padded, noises, strict=True):
            row[:, : values.shape[-1]] = values
        feeds = {
            "style_ttl": self._hold(np.concatenate([style.acoustic_style for style in styles])),
            "text_mask": self._hold(text[1]),
        }
        feeds["text_emb"], *_ = await self._graphs.text_encoder.run(
            {"text_ids": text[0], **feeds}, 0
        )
        feeds["latent_mask"] = self._hold(create_length_masks(lengths))
        feeds["total_step"] = self._hold(np.full(row_count, steps, np.float32))
        latent = padded
        for step in range(steps):
            step_feeds = {
                "noisy_latent": latent,
                "current_step": np.full(row_count, step, np.float32),
            }
            array_count = int(step == steps - 1)
            latent, *_ = await self._graphs.vector_estimator.run(feeds | step_feeds, array_count)
            await on_step()
        _validate_output(latent, padded.shape, "vector_estimator")
        return [row[:, :length] for row, length in zip(latent, lengths, strict=True)]

    async def vocode(self, latent: Floats) -> Floats:
        """Decode one latent [channel_count, frame_count]. The graph has no mask for padding."""
        batch = np.ascontiguousarray(latent[None])
        samples, *_ = await self._graphs.vocoder.run({"latent": batch}, 1)
        shape = 1, latent.shape[-1] * self.config.frame_length
        row: Floats = _validate_output(samples, shape, "vocoder")[0].clip(-1, 1)
        return row
