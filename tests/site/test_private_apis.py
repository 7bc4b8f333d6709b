"""Fails when a new pin of Pyodide changes a private API that the worker or the host relies on."""

from pathlib import Path

import pytest

from pixeltalk import hosts
from pixeltalk.site import runtime

pytestmark = pytest.mark.native

# Run inside Pyodide, for web/worker/runtime/snapshot.js and hosts/browser_loop.py.
SCRIPT = """
import asyncio, contextvars, runpy, js, pyodide_js
from pyodide.ffi import create_once_callable

api, module = pyodide_js._api, pyodide_js._module
for function in (api.makeSnapshot, module._sbrk, module.growMemory, module.wasmTable.get):
    assert function.typeof == "function"
assert api.config.indexURL and module.HEAPU8.length

runpy.run_path("/hosts/browser_loop.py")["install_microtask_scheduler"]()
loop, events = asyncio.get_event_loop(), []
variable, context = contextvars.ContextVar("variable", default="wrong"), contextvars.Context()
context.run(variable.set, "context")

async def run_task():
    await asyncio.sleep(0)
    events.append("task")

loop.call_soon(events.append, "cancelled").cancel()
loop.call_soon(lambda: events.append(variable.get()), context=context)
task = asyncio.ensure_future(run_task())
js.queueMicrotask(create_once_callable(lambda: events.append("next")))
await task
assert events[:2] == ["context", "task"], events  # both ran before the next microtask
"""


def test_snapshot_and_event_loop_internals(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    runtime.run_in_pyodide(tmp_path / "script.py", [], {"/hosts": Path(hosts.__file__).parent})


@pytest.mark.parametrize(
    "hook",
    [
        "_loadSnapshot",
        "_makeSnapshot",
        "createPyodideModule",
        "dynamicLibraries",
        "WebAssembly.instantiateStreaming",
        "python_stdlib.zip",
        '"data:text/javascript,"',
    ],
)
def test_loader_has_the_hooks_that_the_worker_patches(hook):
    directory = runtime.install_node_modules() / "pyodide"
    assert any(hook in path.read_text() for path in directory.glob("pyodide*.mjs"))
