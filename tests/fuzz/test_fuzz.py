"""A short run of the fuzzer, and proof that it would detect a failure."""

import os
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

from fuzz import runner
from fuzz.guards import GuardedProgram
from pixeltalk.errors import InputError
from pixeltalk.kernel import matvec
from pixeltalk.kernel.layout import ModuleLayout
from pixeltalk.kernel.ops import Stage, create_state
from pixeltalk.kernel.trace import Tracer
from products import get_instantiate

pytestmark = pytest.mark.native


def run_python(*arguments):
    """Resource limits apply to a whole process, so use a subprocess."""
    command = [sys.executable, *arguments]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # idle BLAS threads busy-wait
    directory = Path(__file__).parents[1]
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)


def test_quick_cases_pass():
    result = run_python("-m", "fuzz", "--quick")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "fargan-kernel: 12 cases, 0 refused" in result.stdout


@pytest.mark.parametrize(
    ("check", "kind"),
    [
        ("any(zero for zero in iter(int, 1))", "CpuTimeoutError"),
        pytest.param(
            "bytearray(2**31)",
            "MemoryError",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it"),
        ),
    ],
)
def test_resource_limits_stop_a_case(check, kind):
    code = "from fuzz import runner; runner.TIMEOUT_SECONDS = 0.2; runner.limit_memory(); "
    assert kind in run_python("-c", f"{code}print(runner.run_case(lambda _: {check}, 0))").stdout


def test_only_a_clear_pixeltalk_error_passes():
    def raise_error(error):
        raise error

    assert runner.run_case(raise_error, InputError("it is empty")) == runner.Outcome(refused=True)
    for error in (ValueError("it is empty"), InputError("two\nlines"), InputError("KeyError('a')")):
        assert runner.run_case(raise_error, error).kind
    assert runner.run_case(warnings.warn, "overflow").kind


def run_guarded(compute_row):
    stages = [Stage(lambda ops, row, state: (compute_row(ops, row), state), 16)]
    program = GuardedProgram(stages, get_instantiate(matvec.PLAIN), matvec.PLAIN)
    return program.run(np.arange(16, dtype=np.float32)[None], create_state(stages))


def test_guards_detect_an_out_of_bounds_read(monkeypatch):
    def compute_row(ops, row):
        return ops.gather(row, row + 4.0)

    assert run_guarded(compute_row).max() == 15
    monkeypatch.setattr(Tracer, "clip", lambda self, x, low, high: x)
    with pytest.raises(AssertionError, match="outside the buffers"):
        run_guarded(compute_row)


def test_guards_detect_an_out_of_bounds_write(monkeypatch):
    def reserve_too_little(layout, size, reserve=ModuleLayout.reserve):
        return reserve(layout, 48 if size == 64 else size)

    monkeypatch.setattr(ModuleLayout, "reserve", reserve_too_little)
    with pytest.raises(AssertionError, match="overwritten"):
        run_guarded(lambda ops, row: row * 2.0)
