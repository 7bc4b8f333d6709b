"""Weights in FARGAN's layout that are small enough to make by the hundred."""

import numpy as np

from pixeltalk.kernel.matrix import Matrix


def fargan_weights(widths=(4,) * 9, seed=0):
    """A FARGAN of any widths, with random weights that keep its signals large."""
    embedding, dense, conv, cond, frame, *grus, skip = widths
    shapes = {
        "pitch_embedding": (224, embedding),
        "dense1": (20 + embedding, dense),
        "conv": (3 * dense, conv),
        "dense2": (conv, 4 * cond),
        "cond_gain": (cond, 1),
        "cond_gain_bias": (1, 1),
        "frame_conv": (2 * (cond + 84), frame),
        "frame_glu": (frame, frame),
        "pitch_gain": (frame, 4),
        "pitch_gain_bias": (1, 4),
        "skip_dense": (sum(grus) + frame + 80, skip),
        "skip_glu": (skip, skip),
        "signal_out": (skip, 40),
    }
    for number, (inputs, size) in enumerate(zip([frame, *grus], grus, strict=False), 1):
        shapes[f"gru{number}_input"] = inputs + 80, 3 * size
        shapes[f"gru{number}_state"] = size, 3 * size
        shapes[f"glu{number}"] = size, size
    normal = np.random.default_rng(seed).normal
    return {
        name: Matrix(normal(0, 0.1 if "gain" in name else 2 / shape[0] ** 0.5, shape).astype("f4"))
        for name, shape in shapes.items()
    }
