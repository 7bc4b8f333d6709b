"""The vocoders' weights: the three formats that hold them, and the kernel that runs them."""

import io
import random
from functools import cache, partial

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from engines.small_fargan import fargan_weights
from fuzz.guards import GuardedProgram
from fuzz.mutators import mutate_bytes
from fuzz.runner import Target
from pixeltalk.kernel import matvec
from pixeltalk.kernel.matrix import PAIR_LIMIT, Matrix
from pixeltalk.kernel.ops import LANES, create_state
from pixeltalk.kernel.reference import NumpyProgram
from pixeltalk.resources import MODELS_DIRECTORY
from pixeltalk.vocoders import fargan
from pixeltalk.vocoders.fargan import vocoder_weights
from pixeltalk.vocoders.fargan.vocoder_weights import (
    CONDITIONING_FILE,
    PACKED_FILE,
    STEP_FILE,
    TENSOR_LOCATIONS,
)
from pixeltalk.vocoders.fwgan import blob
from pixeltalk.vocoders.fwgan.vocoder import Fwgan
from products import PRODUCTS, get_instantiate

_EXTREMES = np.array([0, 1e-45, 1e9, -1e9, 3.4e38, -3.4e38, np.inf, -np.inf, np.nan], np.float32)


def _inject_extremes(rng, values, fraction):
    noise = np.random.default_rng(rng.getrandbits(32))
    extremes = noise.choice(_EXTREMES[rng.sample(range(len(_EXTREMES)), 2)], values.shape)
    return np.where(noise.random(values.shape) < fraction, extremes, values).astype(np.float32)


def _corrupt_matrix(rng, matrix):
    """Keep the shape. Pairs of int8 weights saturate."""
    if matrix.scales is None:
        return Matrix(_inject_extremes(rng, matrix.values, rng.choice([0.02, 1])))
    values = np.full_like(matrix.values, rng.choice([-128, 127]))
    return Matrix(values, _inject_extremes(rng, matrix.scales, rng.choice([0, 0.3])))


def _mutate_array(rng, values):
    shape, axis = list(values.shape), rng.randrange(values.ndim)
    shape[axis] = max(rng.choice([0, 1, 5000, *(shape[axis] + d for d in (-4, -1, 1, 4, 16))]), 0)
    shape = rng.choice([shape] * 4 + [shape[::-1], shape[1:], [*shape, 2], []])
    choice = rng.random()
    if choice < 0.15:
        return values.astype(rng.choice(["f8", "f2", "i1", "i8", "c8", "?", ">f4", "U3"]))
    return _inject_extremes(rng, values, 0.05) if choice < 0.5 else np.resize(values, shape)


def _generate_packed_weights(rng):
    content = vocoder_weights.pack_weights(fargan_weights())
    if rng.random() < 0.3:
        return {PACKED_FILE: mutate_bytes(rng, content, [b"\x93NUMPY", b"'shape'"])}
    if rng.random() < 0.1:  # a size that is only declared
        return {PACKED_FILE: content.replace(b"4), }" + b" " * 10, b"40000000000), }", 1)}
    source, target, arrays = io.BytesIO(content), io.BytesIO(), []
    while source.tell() < len(content):
        arrays.append(np.load(source))
    index = rng.randrange(len(arrays))
    arrays[index] = (
        _mutate_array(rng, arrays[index]) if rng.random() < 0.9 else arrays[index] * 0 + 127
    )
    for array in arrays:
        np.save(target, array)
    return {PACKED_FILE: target.getvalue()}


def _generate_graphs(rng):
    models = {CONDITIONING_FILE: onnx.ModelProto(), STEP_FILE: onnx.ModelProto()}
    mutated_layer, choice = rng.choice(list(TENSOR_LOCATIONS)), rng.random()
    for layer, matrix in fargan_weights().items():
        file, name, reversed_axes = TENSOR_LOCATIONS[layer]
        graph, values = models[file].graph, matrix.values.T if reversed_axes else matrix.values
        if name.startswith("/"):
            graph.node.append(helper.make_node("MatMul", ["x", layer], [name]))
            name = layer
        if (
            layer == mutated_layer
            and choice < 0.6
            and (other := _mutate_array(rng, values)).dtype.isnative
        ):
            values = other
        graph.initializer.append(numpy_helper.from_array(values, name))
        if layer == mutated_layer and 0.6 < choice < 0.7:
            graph.initializer[-1].dims[:] = rng.choices([-1, 0, 1, 4, 2**62], k=rng.randint(0, 70))
    files = {name: model.SerializeToString() for name, model in models.items()}
    if choice > 0.7:
        files[TENSOR_LOCATIONS[mutated_layer].file] = mutate_bytes(
            rng, files[TENSOR_LOCATIONS[mutated_layer].file], [b"MatMul", b"glu"]
        )
    return files


class _InMemoryDirectory(dict):
    read = dict.__getitem__


def _check_pairs(net):
    for matrix in net.values():
        assert np.isfinite(matrix.floats).all()
        if matrix.scales is not None:
            assert np.abs(matrix.values[0::2].astype(int) + matrix.values[1::2]).max() <= PAIR_LIMIT


def _check_fargan_files(files):
    """Weights that load must survive packing and synthesize a frame."""
    net = fargan.quantize_weights(vocoder_weights.load_weights(_InMemoryDirectory(files)))
    _check_pairs(net)
    vocoder_weights.unpack_weights(vocoder_weights.pack_weights(net))
    with np.errstate(all="ignore"):
        stream = fargan.Fargan(net, NumpyProgram).stream()
        assert len(stream.push(np.zeros((1, 20), np.float32), last=True)) == 160


@cache
def _read_blob():
    return (MODELS_DIRECTORY / "fwgan/fwgan.bin").read_bytes()


def _choose_product(rng):
    """Return a matrix product that this CPU supports."""
    product = rng.choice(PRODUCTS)
    try:
        get_instantiate(product)
    except pytest.skip.Exception:
        return matvec.PLAIN
    return product


def _create_guarded_backend(product):
    return partial(GuardedProgram, instantiate=get_instantiate(product), product=product)


def _run_with_extremes(rng, program, stages):
    """Bypass validation of features and state. 513 rows exceed one kernel call's capacity."""
    rows = np.ones((rng.choice([1, 2, 3, 513]), stages[0].width), np.float32)
    program.run(
        _inject_extremes(rng, rows, 0.1),
        _inject_extremes(rng, create_state(stages), rng.choice([0, 0.1])),
    )


def _check_fargan_kernel(seed):
    """Without the loader's validation, the tracer must reject a network or run it in bounds."""
    rng = random.Random(seed)
    widths = [4 * rng.choice([1, 1, 2, 3, 5, 11, 13]) for _ in range(9)]
    net = dict(fargan.quantize_weights(fargan_weights(widths, seed)))
    corrupted_layers = rng.sample(list(net), rng.choice([0, 0, 1, 3]))
    for name in corrupted_layers:
        net[name] = _corrupt_matrix(rng, net[name])
    is_misshapen = rng.random() < 0.5
    if is_misshapen:
        name = rng.choice(list(net))
        values, scales = net[name].values, net[name].scales
        rows, columns = (rng.choice([n, n, n, 0, 1, n + 1, n + 4, 2 * n]) for n in values.shape)
        scales = None if scales is None else np.resize(scales, columns)
        net[name] = Matrix(np.resize(values, (rows, columns)), scales)
    stages, product = fargan.build_stages(net), _choose_product(rng)
    try:
        with np.errstate(all="ignore"):
            program = _create_guarded_backend(product)(stages)
    except ValueError, ZeroDivisionError:  # the loader refuses these first, with a message
        assert is_misshapen
        return
    rows = np.random.default_rng(seed).uniform(-1, 1, (1, stages[0].width)).astype(np.float32)
    rows[:, -LANES:] = rng.randint(32, 255)  # the periods
    samples = program.run(rows, create_state(stages))
    if not (corrupted_layers or is_misshapen):  # guards cannot detect errors within one buffer
        expected = NumpyProgram(stages).run(rows, create_state(stages))
        tolerance = 0.01 if product is matvec.PLAIN else 0.2  # 15-bit or 8-bit inputs
        assert np.linalg.norm(samples - expected) < tolerance * np.linalg.norm(expected)
    _run_with_extremes(rng, program, stages)


def _check_fwgan_kernel(seed):
    """Its shapes are fixed, so a file decides only the values, and which layers are int8."""
    rng = random.Random(seed)
    net = dict(blob.parse_blob(_read_blob()))
    for name in rng.sample(list(net), rng.choice([0, 8])):
        net[name] = Matrix(net[name].floats)
    for name in rng.sample(list(net), rng.choice([0, 0, 1])):
        net[name] = _corrupt_matrix(rng, net[name])
    with np.errstate(all="ignore"):
        vocoder = Fwgan(net, _create_guarded_backend(_choose_product(rng)))
        features = np.ones((3, 20), np.float32)
        for frames in (features, _inject_extremes(rng, features, 0.2)):
            assert len(vocoder.stream(np.full(320, 0.1)).push(frames, last=True)) == 480
    _run_with_extremes(rng, vocoder.subframe_program, vocoder.stages)


def _generate_seed(rng):
    return rng.getrandbits(32)


TARGETS = {
    "packed-weights": Target(_generate_packed_weights, _check_fargan_files, 100),
    "onnx-weights": Target(_generate_graphs, _check_fargan_files, 60),
    "blob": Target(
        lambda rng: mutate_bytes(rng, _read_blob(), [b"DNNw", b"_scale", b"_int8"]),
        lambda content: _check_pairs(blob.parse_blob(content)),
        10,
    ),
    "fargan-kernel": Target(_generate_seed, _check_fargan_kernel, 12),
    "fwgan-kernel": Target(_generate_seed, _check_fwgan_kernel, 1),
}
