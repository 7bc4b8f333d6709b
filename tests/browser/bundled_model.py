"""The bundled model on CPython: the source of its sample rate, voices and vocoders for tests."""

from functools import cache

import pixeltalk


@cache
def get_native_speaker():
    return pixeltalk.load()
