"""The SIMD backend of frame programs: one module, which processes a chunk per call."""

from typing import Any

from pixeltalk.kernel import matvec, wasm
from pixeltalk.kernel.frames.ops import FrameFunction
from pixeltalk.kernel.frames.trace import FrameTracer, TracedFrames
from pixeltalk.kernel.layout import ModuleLayout
from pixeltalk.kernel.matrix import Weights
from pixeltalk.kernel.ops import LANES, Floats
from pixeltalk.kernel.runner import Buffers, Instantiate, ModuleRunner
from pixeltalk.kernel.wasm import get_local, i32_const, memory_op, set_local

_MAX_BLOCKS_PER_CALL = 128  # of LANES frames


def _build_transpose(size: int, to_lanes: bool) -> wasm.Function:
    """Parameters: the addresses of [LANES, size] and [size, LANES] floats."""
    rows, lanes, end = range(3)
    body = b""
    for lane in range(LANES):
        locations = (rows, 4 * size * lane), (lanes, 4 * lane)
        (source, source_offset), (target, target_offset) = locations[:: 1 if to_lanes else -1]
        body += get_local(target) + get_local(source) + memory_op(wasm.I32_LOAD, source_offset)
        body += memory_op(wasm.I32_STORE, target_offset)
    code = get_local(lanes) + i32_const(16 * size) + wasm.I32_ADD + set_local(end)
    code += wasm.build_loop(body + wasm.increment_local(rows, 4), lanes, 16, get_local(end))
    return wasm.Function(code, parameter_count=2, i32_count=1)


class SimdFrameProgram:
    def __init__(
        self,
        function: FrameFunction,
        input_size: int,
        weights: Weights,
        *,
        instantiate: Instantiate,
        product: matvec.Product,
    ) -> None:
        layout = ModuleLayout()
        tracer = FrameTracer(layout, product, weights)
        frames = TracedFrames(LANES * input_size, layout.reserve(16 * input_size))
        output: Any = function(tracer, frames)
        self.state_size = tracer.state_size
        self._input_size, self._output_size = input_size, len(output)
        inputs = layout.reserve(4 * frames.size * _MAX_BLOCKS_PER_CALL)
        outputs = layout.reserve(4 * output.size * _MAX_BLOCKS_PER_CALL)
        block_count, source, target = range(3)
        load = get_local(source) + i32_const(tracer.get_address(frames))
        load += wasm.call(layout.add_function(_build_transpose(input_size, to_lanes=True)))
        store = get_local(target) + i32_const(tracer.get_address(output))
        store += wasm.call(layout.add_function(_build_transpose(len(output), to_lanes=False)))
        body = load + wasm.call(layout.add_function(tracer.build_function())) + store
        end = get_local(block_count) + i32_const(4 * frames.size) + wasm.I32_MUL
        end += i32_const(inputs) + wasm.I32_ADD
        code = i32_const(inputs) + set_local(source) + i32_const(outputs) + set_local(target)
        body += wasm.increment_local(target, 4 * output.size)
        code += wasm.build_loop(body, source, 4 * frames.size, end)
        layout.add_function(wasm.Function(code, parameter_count=1, i32_count=2))
        buffers = Buffers(tracer.state_address, inputs, outputs, output.size, _MAX_BLOCKS_PER_CALL)
        self._runner = ModuleRunner(layout, instantiate, buffers)

    def run(self, frames: Floats, state: Floats) -> Floats:
        blocks = frames.reshape(-1, LANES * self._input_size)
        return self._runner.run(blocks, state).reshape(-1, self._output_size)
