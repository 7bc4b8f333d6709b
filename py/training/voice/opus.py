"""What the recipe takes from the Opus 1.5.2 release: its feature extractor and FARGAN's weights."""

import hashlib
import re
import subprocess
import tarfile
import tempfile
from pathlib import Path

import numpy as np

from pixeltalk.kernel.matrix import Matrix, Weights
from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.opus_features import FEATURE_COUNT

SHA256 = "65c1d2f78b9f2fb20082c38cbe47c951ad5839345876e46941612ee87f9a7ce1"
_EXTRACTED_WIDTH = 36

_LAYERS = {
    "pitch_embedding": "cond_net_pembed",
    "dense1": "cond_net_fdense1",
    "conv": "cond_net_fconv1",
    "dense2": "cond_net_fdense2",
    "cond_gain": "sig_net_cond_gain_dense",
    "pitch_gain": "sig_net_gain_dense_out",
    "frame_conv": "sig_net_fwc0_conv",
    "frame_glu": "sig_net_fwc0_glu_gate",
    "skip_dense": "sig_net_skip_dense",
    "skip_glu": "sig_net_skip_glu_gate",
    "signal_out": "sig_net_sig_dense_out",
    **{f"gru{i}_input": f"sig_net_gru{i}_input" for i in (1, 2, 3)},
    **{f"gru{i}_state": f"sig_net_gru{i}_recurrent" for i in (1, 2, 3)},
    **{f"glu{i}": f"sig_net_gru{i}_glu_gate" for i in (1, 2, 3)},
}


def parse_weights(source: str) -> Weights:
    """The matrices in the text of `dnn/fargan_data.c`."""
    arrays = {
        name: np.array(numbers.replace(",", " ").split(), np.float32)
        for name, numbers in re.findall(
            r"const (?:float|opus_int8) (\w+)\[\d+\] = \{(.*?)\}", source, re.S
        )
    }
    weights = {}
    for layer, opus_name in _LAYERS.items():
        if (scale := arrays.get(f"{opus_name}_scale")) is not None:
            # Stored in blocks of 8 outputs by 4 inputs, with a scale that expects inputs times 127.
            blocks = arrays[f"{opus_name}_weights_int8"].reshape(len(scale) // 8, -1, 8, 4)
            values = blocks.transpose(1, 3, 0, 2).reshape(-1, len(scale)) * (scale * 127)
        else:
            values = arrays[f"{opus_name}_weights_float"].reshape(
                -1, len(arrays[f"{opus_name}_bias"])
            )
        if layer.startswith("gru"):
            update, reset, candidate = np.split(values, 3, axis=1)
            values = np.concatenate([reset, update, candidate], axis=1)
        if layer.endswith("gain"):
            weights[f"{layer}_bias"] = Matrix(arrays[f"{opus_name}_bias"][None])
        weights[layer] = Matrix(values)
    return weights


class Opus:
    """The release, unpacked and built under `work_directory` if it is not there yet."""

    def __init__(self, tarball: Path, work_directory: Path) -> None:
        self._source = work_directory / "opus-1.5.2"
        self._extractor = self._source / "fargan_demo"
        if not self._extractor.exists():
            if hashlib.sha256(tarball.read_bytes()).hexdigest() != SHA256:
                raise SystemExit(f"{tarball} is not the Opus 1.5.2 release")
            with tarfile.open(tarball) as archive:
                archive.extractall(work_directory, filter="data")
            configure = ["./configure", "--quiet", "--enable-deep-plc", "--disable-shared"]
            for command in (configure, ["make", "--silent", "fargan_demo"]):
                subprocess.run(command, cwd=self._source, check=True)

    def read_fargan_weights(self) -> Weights:
        return parse_weights((self._source / "dnn/fargan_data.c").read_text())

    def extract_features(self, samples: Floats) -> Floats:
        """16 kHz samples to [frames, 20]."""
        with tempfile.TemporaryDirectory() as directory:
            audio, features = Path(directory, "in.pcm"), Path(directory, "out.f32")
            np.rint(samples.clip(-1, 1) * 32767).astype("<i2").tofile(audio)
            subprocess.run([self._extractor, "-features", audio, features], check=True)
            return np.fromfile(features, np.float32).reshape(-1, _EXTRACTED_WIDTH)[
                :, :FEATURE_COUNT
            ]
