"""The SIMD backend: traces stages into one module, which processes a chunk per call."""

from collections.abc import Sequence
from typing import Any

from pixeltalk.kernel import matvec, wasm
from pixeltalk.kernel.expression import Traced
from pixeltalk.kernel.layout import ModuleLayout
from pixeltalk.kernel.ops import Floats, Stage, create_state
from pixeltalk.kernel.runner import Buffers, Instantiate, ModuleRunner
from pixeltalk.kernel.trace import Tracer
from pixeltalk.kernel.wasm import get_local, i32_const, set_local

_MAX_ROWS_PER_CALL = 512


def _trace_stage(
    stage: Stage, layout: ModuleLayout, product: matvec.Product, state: int
) -> tuple[bytes, int]:
    """Return code for one row (input address in local 1, output in 2) and the output size."""
    tracer = Tracer(layout, product)
    row = Traced(stage.width, layout.reserve(4 * stage.width))
    slots, address = [], state
    for size in stage.state_sizes:
        slots.append(Traced(size, address))
        address += 4 * size
    output: Any
    output, updated = stage.function(tracer, row, slots)
    if (sizes := tuple(map(len, updated))) != stage.state_sizes:
        raise ValueError(f"a stage must return state_sizes {stage.state_sizes}; got {sizes}")
    copy_out = wasm.copy_floats(get_local(2), i32_const(tracer.get_address(output)), len(output))
    if updated:
        new_state = tracer.concat(*updated)
        source = i32_const(tracer.get_address(new_state))
        copy_out += wasm.copy_floats(i32_const(state), source, len(new_state))
    # A separate function, because browsers optimise hot code only between calls.
    body = wasm.call(layout.add_function(tracer.build_function()))
    copy_in = wasm.copy_floats(i32_const(tracer.get_address(row)), get_local(1), stage.width)
    return copy_in + body + copy_out, len(output)


class SimdProgram:
    def __init__(
        self, stages: Sequence[Stage], instantiate: Instantiate, product: matvec.Product
    ) -> None:
        layout = ModuleLayout()
        state_address = state = layout.reserve(create_state(stages).nbytes)
        float_count = stages[0].width  # in the current buffer, for each of the caller's rows
        input_address = buffer = layout.reserve(4 * float_count * _MAX_ROWS_PER_CALL)
        code = b""
        for stage in stages:
            if float_count % stage.width:
                raise ValueError(f"stage.width {stage.width} must divide {float_count} inputs")
            step, output_size = _trace_stage(stage, layout, product, state)
            byte_count = get_local(0) + i32_const(4 * float_count) + wasm.I32_MUL
            end = byte_count + i32_const(buffer) + wasm.I32_ADD
            code += i32_const(buffer) + set_local(1)
            float_count = float_count // stage.width * output_size
            buffer = layout.reserve(4 * float_count * _MAX_ROWS_PER_CALL)
            code += i32_const(buffer) + set_local(2)
            step += wasm.increment_local(2, 4 * output_size)
            code += wasm.build_loop(step, 1, 4 * stage.width, end)
            state += 4 * sum(stage.state_sizes)
        buffers = Buffers(state_address, input_address, buffer, float_count, _MAX_ROWS_PER_CALL)
        layout.add_function(wasm.Function(code, parameter_count=1, i32_count=2))
        self._runner = ModuleRunner(layout, instantiate, buffers)

    def run(self, rows: Floats, state: Floats) -> Floats:
        return self._runner.run(rows, state).reshape(-1)
