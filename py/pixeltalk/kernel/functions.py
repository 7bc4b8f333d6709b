"""Elementwise functions, expressed in WebAssembly's arithmetic instructions."""

import math
from typing import Any

from pixeltalk.kernel import wasm
from pixeltalk.kernel.expression import Traced, combine

# tanh(x) / x, within 0.0001, as a ratio of quadratics in x squared. The coefficients are Opus's.
_TANH_NUMERATOR = 0.60863042, 96.39235687, 952.52801514
_TANH_DENOMINATOR = 11.88600922, 413.36801147, 952.72399902
_TANH_INPUT_LIMIT = 5.2  # the approximation exceeds 1 just above this
_SINE_TERMS = [(-1) ** (n // 2) * math.tau**n / math.factorial(n) for n in range(11, 0, -2)]


class ElementwiseFunctions:
    def clip(self, x: Any, low: float, high: float) -> Traced:
        return combine(wasm.MIN, high, combine(wasm.MAX, low, x))

    def tanh(self, x: Any) -> Traced:
        return self._scaled_tanh(x, 1)

    def sigmoid(self, x: Any) -> Traced:
        return self._scaled_tanh(x, 2) + 0.5

    def _scaled_tanh(self, x: Any, scale: float) -> Traced:
        """tanh(x / scale) / scale, with every constant factor folded into the coefficients."""
        x = self.clip(x, -_TANH_INPUT_LIMIT * scale, _TANH_INPUT_LIMIT * scale)
        square, unit = x * x, scale**2
        a, b, c = _TANH_NUMERATOR
        d, e, f = (term * unit / a for term in _TANH_DENOMINATOR)
        numerator = (square + b / a * unit) * square + c / a * unit**2
        denominator = (square * d + e * unit) * square + f * unit**2
        result: Traced = x * numerator / denominator
        return result

    def exp(self, x: Any) -> Traced:
        """The Taylor series of exp(x / 64), squared six times. `x` is clipped to [-30, 30]."""
        x = self.clip(x, -30, 30) * (1 / 64)
        y: Traced = x * (1 / 6) + 1
        for term in range(5, 0, -1):
            y = y * x * (1 / term) + 1
        for _ in range(6):
            y = y * y
        return y

    def log(self, x: Any) -> Traced:
        """An estimate from the float's bit pattern, refined by two Newton iterations."""
        y = (combine(wasm.TO_FLOAT, x) * 2**-23 - 126.96) * math.log(2)
        for _ in range(2):
            y = y + x / self.exp(y) - 1
        return y

    def sqrt(self, x: Any) -> Traced:
        return combine(wasm.SQRT, x)

    def rint(self, x: Any) -> Traced:
        return combine(wasm.NEAREST, x)

    def sine(self, turns: Any) -> Traced:
        """sin(2 pi turns): a Taylor series, after range reduction to [-0.25, 0.25] turns."""
        turns = turns - self.rint(turns)
        x = self.clip(turns, -0.25, 0.25) * 2 - turns
        square = x * x
        y = square * _SINE_TERMS[0] + _SINE_TERMS[1]
        for term in _SINE_TERMS[2:]:
            y = y * square + term
        result: Traced = y * x
        return result
