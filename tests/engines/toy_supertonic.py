"""A Supertonic folder in miniature: the real names and signatures, and graphs of a few kilobytes.

Every output depends on every input, and on where each character stands, but never on padding.
The voice is a hum. Run this file to write a folder: python toy_supertonic.py FOLDER [VERSION]
"""

import json
import sys
from pathlib import Path

import numpy as np

VOICES = ("F1", "M1")
_VERSIONS = {1: "v1.5.0", 2: "v1.6.0", 3: "v1.7.3"}
_HANGUL = (*range(0x1100, 0x1113), *range(0x1161, 0x1176), *range(0x11A8, 0x11C3))
_KNOWN = {
    2: " !\"$%&'()*+,-./0123456789:;<>?ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
    "¡£«»¿œ€\u0300\u0301\u0302\u0303\u0308\u0327" + "".join(map(chr, _HANGUL)).replace("\u11b3", "")
}
_KNOWN[3] = _KNOWN[2] + "".join(
    map(chr, (*b"\xdf", 0x306, 0x3001, 0x3002, *range(0x410, 0x450), *range(0x3041, 0x3100)))
)

# Features of each character, [B, 1, T], and their sum over the text, [B, 1, 1].
_TEXT = """
    ids = Cast<to = 1>(text_ids)
    row = Unsqueeze(ids, middle)
    places = CumSum(text_mask, last)
    scaled = Mul(row, rate)
    angles = Add(scaled, places)
    waves = Sin(angles)
    letters = Mul(waves, text_mask)
    total = ReduceSum(letters, lasts)
"""
_GRAPHS = {
    "duration_predictor": """
    (int64[B, T] text_ids, float[B, 8, 16] style_dp, float[B, 1, T] text_mask)
    => (float[B] duration) {"""
    + _TEXT
    + """
    count = ReduceSum(text_mask, lasts)
    style = ReduceMean<axes = [1, 2]>(style_dp)
    mixed = Add(total, style)
    swing = Sin(mixed)
    swung = Add(count, swing)
    seconds = Mul(swung, pace)
    duration = Reshape(seconds, flat)
}""",
    "text_encoder": """
    (int64[B, T] text_ids, float[B, 50, 256] style_ttl, float[B, 1, T] text_mask)
    => (float[B, 256, T] text_emb) {"""
    + _TEXT
    + """
    style = ReduceMean<axes = [1]>(style_ttl)
    column = Transpose<perm = [0, 2, 1]>(style)
    text_emb = Add(letters, column)
}""",
    "vector_estimator": """
    (float[B, 144, L] noisy_latent, float[B, 256, T] text_emb, float[B, 50, 256] style_ttl,
     float[B, 1, L] latent_mask, float[B, 1, T] text_mask, float[B] current_step,
     float[B] total_step) => (float[B, 144, L] denoised_latent) {
    masked = Mul(text_emb, text_mask)
    sums = ReduceSum(masked, lasts)
    text = Slice(sums, zero, channels, middle)
    style = ReduceMean<axes = [1, 2]>(style_ttl)
    steps = Reshape(total_step, cube)
    step = Reshape(current_step, cube)
    time = Div(step, steps)
    places = CumSum(latent_mask, last)
    length = ReduceSum(latent_mask, lasts)
    along = Div(places, length)
    angles = Sum(text, style, time, along)
    target = Sin(angles)
    velocity = Sub(target, noisy_latent)
    change = Div(velocity, steps)
    moved = Add(noisy_latent, change)
    denoised_latent = Mul(moved, latent_mask)
}""",
    "vocoder": """
    (float[B, 144, L] latent) => (float[B, N] wav_tts) {
    frames = Transpose<perm = [0, 2, 1]>(latent)
    hidden = MatMul(frames, mixing)
    bounded = Tanh(hidden)
    samples = MatMul(bounded, tones)
    wav_tts = Reshape(samples, rows)
}""",
}


def indexer(version=2):
    """Ids rise with the code point, as in the real one."""
    known = {ord(char): index for index, char in enumerate(sorted(_KNOWN[max(version, 2)]))}
    return [known.get(point, -1) for point in range(max(known) + 1)]


def _generate_waves(shape, rate):
    return np.sin(np.arange(np.prod(shape)) ** 1.5 * rate).reshape(shape).astype(np.float32)


def graph(name, pace=0.06):
    """`pace` is the seconds that each character lasts."""
    from onnx import numpy_helper, parser

    model = parser.parse_model(f'<ir_version: 8, opset_import: ["": 17]> {name} {_GRAPHS[name]}')
    harmonics = np.outer([10, 20, 30], np.arange(3072) * 2 * np.pi / 3072)
    constants = {
        "middle": np.array([1]),
        "last": np.array(2),
        "lasts": np.array([2]),
        "zero": np.array([0]),
        "channels": np.array([144]),
        "flat": np.array([-1]),
        "cube": np.array([-1, 1, 1]),
        "rows": np.array([0, -1]),
        "rate": np.array(0.37, np.float32),
        "pace": np.array(pace, np.float32),
        "mixing": _generate_waves((144, 3), 0.7) / 6,
        "tones": (0.2 * np.sin(harmonics)).astype(np.float32),
    }
    used = {value for node in model.graph.node for value in node.input} & constants.keys()
    model.graph.initializer.extend(numpy_helper.from_array(constants[n], n) for n in sorted(used))
    return model.SerializeToString()


def style(number):
    shapes = {"style_ttl": (1, 50, 256), "style_dp": (1, 8, 16)}
    values = {name: _generate_waves(shape, 0.3) / 4 + number / 9 for name, shape in shapes.items()}
    return {
        name: {"data": data.astype(float).round(2).tolist(), "dims": data.shape, "type": "float32"}
        for name, data in values.items()
    }


def descriptions(version=2):
    """The files that need no graph library, by their paths."""
    config = {
        "tts_version": _VERSIONS[version],
        "split": "opensource-multilingual" if version > 1 else "opensource-en",
        "ae": {"sample_rate": 44100, "base_chunk_size": 512, "chunk_compress_factor": 1},
        "ttl": {
            "latent_dim": 24,
            "chunk_compress_factor": 6,
            "style_encoder": {"style_token_layer": {"n_style": 50, "style_value_dim": 256}},
        },
        "dp": {"style_encoder": {"style_token_layer": {"n_style": 8, "style_value_dim": 16}}},
    }
    described = {"onnx/tts.json": config, "onnx/unicode_indexer.json": indexer(version)}
    described |= {f"voice_styles/{name}.json": style(n) for n, name in enumerate(VOICES)}
    return {path: json.dumps(value).encode() for path, value in described.items()}


def files(version=2, pace=0.06):
    """Each file's content, by its path."""
    return descriptions(version) | {f"onnx/{name}.onnx": graph(name, pace) for name in _GRAPHS}


def write(directory, version=2, pace=0.06):
    for path, content in files(version, pace).items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_bytes(content)
    return directory


if __name__ == "__main__":
    write(Path(sys.argv[1]), *map(int, sys.argv[2:]))
