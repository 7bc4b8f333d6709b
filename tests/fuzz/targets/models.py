"""A model's files, individually and as a directory that is loaded for synthesis."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

import pixeltalk
from engines import toy_model, toy_supertonic
from engines.small_fargan import fargan_weights
from fuzz.mutators import mutate_bytes, mutate_json
from fuzz.runner import Target
from model_store import samples
from pixeltalk.engines.pivo import metadata
from pixeltalk.engines.supertonic import config
from pixeltalk.model_store.manifest import (
    MANIFEST_FILE,
    build_manifest,
    is_contained_path,
    parse_manifest,
)
from pixeltalk.vocoders.fargan import vocoder_weights

_TYPES = [getattr(onnx.TensorProto, name) for name in "DOUBLE FLOAT16 INT64 BOOL STRING".split()]
_FACTORS = [0, -1, 1e-30, 1e-4, 0.01, 30, 1e30, 3e38, np.inf, -np.inf, np.nan]


@cache
def _get_pivo_files():
    with tempfile.TemporaryDirectory() as root:
        toy_model.write(Path(root))
        names = metadata.METADATA_FILE, "onnx/encoder.onnx", "onnx/decoder.onnx"
        files = {name: Path(root, name).read_bytes() for name in names}
    return files | {vocoder_weights.PACKED_FILE: vocoder_weights.pack_weights(fargan_weights())}


_get_supertonic_files = cache(toy_supertonic.files)


def _mutate_graph_output(rng, content):
    """Change an output's type, shape or magnitude, or the output count. The graph still runs."""
    model = onnx.load_from_string(content)
    outputs = [output.name for output in model.graph.output]
    index = rng.randrange(len(outputs))
    factor, axis = np.float32(rng.choice(_FACTORS)), rng.choice([0, -1])
    op_type, constants, attributes = rng.choice(
        [
            *[("Mul", [factor], {}), ("Add", [factor], {})] * 3,
            ("Cast", [], {"to": rng.choice(_TYPES)}),
            ("Slice", [[0], [rng.choice([0, 1, -1])], [axis]], {}),
            ("Unsqueeze", [[axis]], {}),
            ("ReduceSum", [], {"keepdims": rng.randint(0, 1)}),
            ("Transpose", [], {}),
            ("SequenceConstruct", [], {}),
            ("Optional", [], {}),
        ]
    )
    names = [f"extra{index}" for index in range(len(constants))]
    model.graph.initializer.extend(
        map(numpy_helper.from_array, map(np.array, constants), names, strict=True)
    )
    model.graph.node.append(
        helper.make_node(op_type, [outputs[index], *names], ["extra"], **attributes)
    )
    outputs[index : index + 1] = rng.choice([["extra"]] * 6 + [[], ["extra", outputs[index]]])
    del model.graph.output[:]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in outputs)
    return model.SerializeToString()


def _create_file_mutator(files, suffix):
    def generate(rng):
        name = rng.choice([name for name in files() if name.endswith(suffix) and "M1" not in name])
        if suffix == ".json":
            return name, mutate_json(rng, files()[name])
        return name, (mutate_bytes if rng.random() < 0.1 else _mutate_graph_output)(
            rng, files()[name]
        )

    return generate


def _create_synthesis_check(files):
    def check(case):
        changed = files() | dict([case])
        with tempfile.TemporaryDirectory() as root:
            for name, content in (changed | {MANIFEST_FILE: build_manifest(changed)}).items():
                Path(root, name).parent.mkdir(exist_ok=True)
                Path(root, name).write_bytes(content)
            speaker = pixeltalk.load(root)
            options = {"intonation": 2} if speaker.abilities.intonation else {"seed": 1, "steps": 2}
            speech = speaker.render("Go. It is 5, no?", **options)
        assert all(voice.isprintable() for voice in speaker.voices)
        assert speech.samples.dtype == np.float32 and (np.abs(speech.samples) <= 1).all()
        assert [word.word for word in speech.words] == ["go", "it", "is", "five", "no"]
        times = [0, *(word.time for word in speech.words), speech.duration]
        assert times == sorted(times)

    return check


def _check_manifest(content):
    assert all(map(is_contained_path, parse_manifest(content, MANIFEST_FILE)))


def _create_json_mutator(files, name):
    return lambda rng: mutate_json(rng, files()[name])


TARGETS = {
    "manifest": Target(
        _create_json_mutator(cache(samples.pivo), MANIFEST_FILE), _check_manifest, 200
    ),
    "metadata": Target(
        _create_json_mutator(_get_pivo_files, metadata.METADATA_FILE), metadata.parse_metadata, 200
    ),
    "supertonic-config": Target(
        _create_json_mutator(_get_supertonic_files, config.CONFIG_FILE), config.parse_config, 200
    ),
    "pivo-json": Target(
        _create_file_mutator(_get_pivo_files, ".json"), _create_synthesis_check(_get_pivo_files), 10
    ),
    "pivo-graphs": Target(
        _create_file_mutator(_get_pivo_files, ".onnx"), _create_synthesis_check(_get_pivo_files), 10
    ),
    "supertonic-json": Target(
        _create_file_mutator(_get_supertonic_files, ".json"),
        _create_synthesis_check(_get_supertonic_files),
        20,
    ),
    "supertonic-graphs": Target(
        _create_file_mutator(_get_supertonic_files, ".onnx"),
        _create_synthesis_check(_get_supertonic_files),
        20,
    ),
}
