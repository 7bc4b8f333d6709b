"""Records the inputs of Supertonic's graphs, and compares them with the reference's."""

import asyncio
import unicodedata
from typing import NamedTuple

import numpy as np

from engines import toy_supertonic
from pixeltalk import hosts
from pixeltalk.engines.supertonic.chunker import Chunker
from pixeltalk.engines.supertonic.engine import load_engine
from pixeltalk.engines.supertonic.network import Network, generate_noise
from pixeltalk.engines.supertonic.profile import read_model
from pixeltalk.engines.supertonic.styles import read_style
from pixeltalk.frontend import TextPipeline
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.request import SynthesisRequest
from pixeltalk.speaker import Speaker


class _TextFiles:
    """A model directory without graphs, so that it also works in Pyodide."""

    def __init__(self, version):
        self.read = toy_supertonic.descriptions(version).__getitem__
        self.names = lambda directory: [f"{directory}/F1.json"]


PROFILES, ALPHABETS = {}, {}
for _version in (2, 3):
    PROFILES[_version], _, ALPHABETS[_version] = read_model(_TextFiles(_version))


def sentences(source, lang="en", version=2, **options):
    request = SynthesisRequest(source, options | {"lang": lang}, PROFILES[version])
    return list(TextPipeline(request, resolve_voices=False).generate_sentences())


def passages(source, lang="en", version=2, **options):
    chunker = Chunker(lang)
    cut = [p for each in sentences(source, lang, version, **options) for p in chunker.feed(each)]
    return [passage for passage in (*cut, *chunker.flush()) if passage.words]


def script(source, lang="en", version=2, **options):
    """Return the model's inputs, joined with "|"."""
    return "|".join(passage.text for passage in passages(source, lang, version, **options))


def skipped(source, lang, version=2):
    skipped_spans = [
        text for sentence in sentences(source, lang, version) for text in sentence.skipped
    ]
    assert all(source[text.start : text.end] == text.text for text in skipped_spans)
    return [text.text for text in skipped_spans]


def decode_ids(ids, version=2):
    characters = [chr(at) for at, index in enumerate(toy_supertonic.indexer(version)) if index >= 0]
    return unicodedata.normalize("NFC", "".join(characters[index] for index in ids))


class Run(NamedTuple):
    feeds: dict
    arrays: int
    output: np.ndarray


class _RecordingGraph:
    def __init__(self, graph, runs):
        self._graph, self._runs, self.released = graph, runs, False

    async def run(self, feeds, arrays):
        outputs = await self._graph.run(feeds, arrays)
        self._runs.append(Run(feeds, arrays, outputs[0]))
        return outputs

    async def release(self):
        self.released = True


class RecordingHost:
    """The native host, recording each graph's runs."""

    def __init__(self):
        self._host, self.runs, self.graphs = hosts.current(), {}, []
        self.hold = self._host.hold

    async def open_graph(self, model, name, heavy):
        runs = self.runs.setdefault(name.removeprefix("onnx/").removesuffix(".onnx"), [])
        self.graphs.append(_RecordingGraph(await self._host.open_graph(model, name), runs))
        return self.graphs[-1]

    def load(self, path):
        return Speaker(asyncio.run(load_engine(ModelDirectory(path), self)), None)

    def clear_runs(self):
        for runs in self.runs.values():
            runs.clear()

    def list_inferences(self):
        """Return each batch's tensors, keyed as in the reference fixture."""
        steps, found = iter(self.runs["vector_estimator"]), []
        for encoded in self.runs["text_encoder"]:
            first = next(steps)
            rest = [next(steps) for _ in range(int(first.feeds["total_step"][0]) - 1)]
            values = {name: first.feeds[name] for name in ("text_mask", "latent_mask")}
            values["latents"] = [run.output for run in (first, *rest)]
            found.append({"text_ids": encoded.feeds["text_ids"], **values})
        return found


def subsample_values(values, every):
    return np.ravel(values)[::every]


async def _synthesize_batch(host, directory, case):
    """Synthesize one row per text, each with its own voice."""
    _, config, alphabet = read_model(directory)
    network = await Network.load(config, directory, host)
    text = alphabet.encode(case["texts"], case["lang"])
    styles = [read_style(directory, voice) for voice in case["voices"]]
    seconds = await network.predict_durations(text, styles)
    lengths = [int(each / case["speed"] * 44100) for each in seconds]
    noises = [generate_noise(f"7:{row}", 144, -(-size // 3072)) for row, size in enumerate(lengths)]
    latents = await network.denoise_latents(
        text, styles, noises, case["steps"], lambda: asyncio.sleep(0)
    )
    return [(await network.vocode(row))[:size] for row, size in zip(latents, lengths, strict=True)]


def compare(path, case, recorded, every):
    """Assert equality with the reference, and return the maximum sample error."""
    host = RecordingHost()
    lengths = [int(seconds * 44100) for each in recorded["runs"] for seconds in each["duration"]]
    if len(case["texts"]) > 1:
        rows = asyncio.run(_synthesize_batch(host, ModelDirectory(path), case))
    else:
        options = {name: case[name] for name in ("lang", "speed", "steps")}
        speech = host.load(path).render(
            case["texts"][0], voice=case["voices"][0], seed=7, batch=False, **options
        )
        gaps = [recorded["silence"]] * len(lengths)
        edges = np.cumsum([size for pair in zip(lengths, gaps, strict=True) for size in pair])
        pieces = np.split(speech.samples, edges[:-2])
        rows = pieces[::2]
        assert not any(gap.any() for gap in pieces[1::2])
    for actual, reference in zip(host.list_inferences(), recorded["runs"], strict=True):
        for name in ("text_ids", "text_mask", "latent_mask"):
            assert actual[name].ravel().tolist() == reference[name], (name, case["texts"])
        # Two builds of onnxruntime sum float32 in different orders.
        for latent, expected in zip(actual["latents"], reference["latents"], strict=True):
            np.testing.assert_allclose(subsample_values(latent, every), expected, atol=2e-4)
    # The reference does not trim each row's padding, so that part is not compared.
    expected = [row for each in recorded["runs"] for row in each["samples"]]
    assert [len(row) for row in rows] == lengths
    max_error = 0.0
    for row, reference in zip(rows, expected, strict=True):
        actual = subsample_values(row, every)
        max_error = max(max_error, np.abs(actual - reference[: len(actual)]).max())
    assert max_error < 2e-4
    return max_error
