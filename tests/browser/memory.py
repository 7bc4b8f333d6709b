"""Memory usage of a page and its worker, read through the Chrome DevTools Protocol."""

import json
from itertools import count
from pathlib import Path
from typing import NamedTuple

# Wraps Pyodide's loader, which the worker imports before it instantiates any WebAssembly.
INSTRUMENTED_LOADER = """
import * as loader from "./%s?original";

const memories = [];
const trackMemories = (...values) => {
  for (const value of values) {
    const known = memories.some((memory) => memory.deref() === value);
    if (value instanceof WebAssembly.Memory && !known) memories.push(new WeakRef(value));
  }
};
function trackResult(result) {
  trackMemories(result, ...Object.values((result.instance ?? result).exports ?? {}));
  return result;
}
for (const name of ["Memory", "Instance"]) {
  WebAssembly[name] = new Proxy(WebAssembly[name], {
    construct: (Class, args) => trackResult(new Class(...args)),
  });
}
for (const name of ["instantiate", "instantiateStreaming"]) {
  const original = WebAssembly[name];
  WebAssembly[name] = (...args) => original(...args).then(trackResult);
}

export async function loadPyodide(options) {
  const pyodide = await loader.loadPyodide(options), { _module } = pyodide;
  _module.enable_pyproxy_allocation_tracing();
  globalThis.measureUsage = () => {
    const gc = pyodide.pyimport("gc");
    gc.collect();
    const objects = gc.get_objects(), { length } = objects;
    for (const proxy of [objects, gc]) proxy.destroy();
    const sizes = memories.flatMap((memory) => memory.deref()?.buffer.byteLength ?? []);
    sizes.sort((a, b) => b - a);
    return [sizes, _module.pyproxy_alloc_map.size, _module._hiwire_num_refs(), length];
  };
  return pyodide;
}
"""


class MemoryUsage(NamedTuple):
    page_heap_bytes: int  # bytes, including ArrayBuffers
    worker_heap_bytes: int
    wasm_bytes: list[int]  # the size of each memory, largest first
    python_proxy_count: int  # proxies of Python's objects
    js_proxy_count: int  # proxies of JavaScript's
    python_object_count: int


def _connect_to_worker(page, session):
    """Playwright opens no session to a worker, so messages go through the page's."""
    workers, replies, ids = [], {}, count(1)

    def on_attached(event):
        if event["targetInfo"]["url"].endswith("worker/main.js"):
            workers.append(event["sessionId"])

    def on_message(event):
        reply = json.loads(event["message"])
        replies[reply.get("id")] = reply

    def send_command(method, params=None):
        message = {"id": next(ids), "method": method, "params": params or {}}
        envelope = {"sessionId": workers[-1], "message": json.dumps(message)}
        session.send("Target.sendMessageToTarget", envelope)
        while message["id"] not in replies:
            page.wait_for_timeout(5)
        reply = replies.pop(message["id"])
        assert "error" not in reply and "exceptionDetails" not in reply["result"], reply
        return reply["result"]

    session.on("Target.attachedToTarget", on_attached)
    session.on("Target.receivedMessageFromTarget", on_message)
    session.send("Target.setAutoAttach", {"autoAttach": True, "waitForDebuggerOnStart": False})
    return send_command


def _measure_heap(send_command):
    send_command("HeapProfiler.collectGarbage")
    usage = send_command("Runtime.getHeapUsage")
    return int(usage["usedSize"] + usage["backingStorageSize"])


def instrument_loader(server, site):
    """Install the instrumented loader. Call this before the engine loads."""
    [loader] = Path(site).glob("assets/pyodide-*.js")
    server.replies[f"assets/{loader.name}"] = (INSTRUMENTED_LOADER % loader.name).encode()


class MemoryMeter:
    """Reads memory usage. Create it after the engine has loaded."""

    def __init__(self, page):
        self._page, self._session = page, page.context.new_cdp_session(page)
        self._worker = _connect_to_worker(page, self._session)

    def read_usage(self):
        heaps = _measure_heap(self._session.send), _measure_heap(self._worker)
        [worker] = [each for each in self._page.workers if each.url.endswith("worker/main.js")]
        return MemoryUsage(*heaps, *worker.evaluate("measureUsage()"))
