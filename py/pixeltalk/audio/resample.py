"""Reads and resamples the end of an audio file, for `vocode --after`."""

from pathlib import Path

import numpy as np
import soundfile

from pixeltalk.errors import InputError
from pixeltalk.kernel.ops import Floats

_MAX_SAMPLE_RATE = 768_000


def read_last_second(path: Path, sample_rate: int) -> Floats:
    """Return mono float32 [<= sample_rate]. No vocoder's state depends on earlier samples."""
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as audio:
            file_rate = audio.samplerate
            if file_rate > _MAX_SAMPLE_RATE:
                raise InputError(f"{path}: sample rate {file_rate} Hz exceeds {_MAX_SAMPLE_RATE}")
            audio.seek(max(audio.frames - file_rate, 0))
            samples = audio.read(file_rate, always_2d=True).mean(axis=1)
    except soundfile.LibsndfileError as error:
        raise InputError(f"{path} cannot be read as audio: {error.error_string}") from error
    if not np.isfinite(samples).all():
        raise InputError(f"{path} contains NaN or infinite samples")
    if file_rate != sample_rate:
        samples = _resample_second(samples, file_rate, sample_rate)
    return np.asarray(samples.clip(-1, 1), np.float32)


def _resample_second(samples: Floats, old_rate: int, new_rate: int) -> Floats:
    """Resample [<= old_rate] by FFT. Symmetric padding prevents ringing at the final samples."""
    padded = np.pad(samples, (old_rate - len(samples), 0))
    spectrum = np.fft.rfft(np.pad(padded, (0, old_rate), "symmetric"), norm="forward")
    resampled = np.fft.irfft(spectrum, 2 * new_rate, norm="forward")
    return resampled[new_rate - len(samples) * new_rate // old_rate : new_rate].astype(np.float32)
