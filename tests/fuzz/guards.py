"""A backend that detects the SIMD module's out-of-bounds accesses.

It runs three copies of each program. One is laid out as usual. The others have a guard on both
sides of every buffer, and differ in the guards' size and content. An out-of-bounds write changes
a guard or a constant, and an out-of-bounds read that affects the result makes the copies differ.
"""

from unittest.mock import patch

import numpy as np

from pixeltalk.kernel.layout import ModuleLayout
from pixeltalk.kernel.simd import SimdProgram

# Read as floats, the first is NaN and the second is huge. As integers they differ too.
_GUARDS = b"", b"\xff" * 80, b"\x7e" * 1088


class _GuardedCopy:
    def __init__(self, stages, instantiate, product, guard):
        reserve, layouts = ModuleLayout.reserve, set()

        def reserve_with_guards(layout, size):
            layouts.add(layout)
            layout.contents.append((reserve(layout, len(guard)), guard))
            address = reserve(layout, size)
            layout.contents.append((reserve(layout, len(guard)), guard))
            return address

        def capture_instance(module):
            self._instance = instantiate(module)
            return self._instance

        with patch.object(ModuleLayout, "reserve", reserve_with_guards):
            self._program = SimdProgram(stages, capture_instance, product)
        (self._layout,) = layouts

    def run(self, rows, state):
        output = self._program.run(rows, state)
        for address, content in self._layout.contents:
            actual = np.empty(-(-len(content) // 4), np.float32)
            self._instance.read(address, actual)
            assert actual.tobytes().startswith(content), "a guard or a constant was overwritten"
        return output


class GuardedProgram:
    def __init__(self, stages, instantiate, product):
        self._copies = [_GuardedCopy(stages, instantiate, product, guard) for guard in _GUARDS]

    def run(self, rows, state):
        states = [state, state.copy(), state.copy()]
        outputs = [
            copy.run(rows, copy_state)
            for copy, copy_state in zip(self._copies, states, strict=True)
        ]
        for first, *others in (outputs, states):
            is_equal = all(np.array_equal(first, other, equal_nan=True) for other in others)
            assert is_equal, "the result depends on memory outside the buffers"
        return outputs[0]
