"""The start-up work that creates no JavaScript reference, so that a snapshot can include it."""

import gc
from importlib import import_module
from pathlib import Path

# Numbers, a homograph and an unknown word, since each loads something on first use.
_TEXT = "Dr. Zorb read it on Oct. 2, 1999, at 10:45 AM, for $8.35."


def warm_up_frontend() -> None:
    gc.disable()  # these objects are permanent, so no collection need traverse them
    import pixeltalk.bridge  # noqa: F401
    from pixeltalk.engines.registry import ENGINES
    from pixeltalk.frontend import read_sentences

    for spec in ENGINES:
        if spec.bundle is None:
            spec.import_engine()
    list(read_sentences(_TEXT))
    gc.freeze()
    gc.enable()


def warm_up_model(path: str) -> None:
    from pixeltalk.engines.registry import detect_engine
    from pixeltalk.hosts.browser import BrowserHost
    from pixeltalk.model_store.directory import ModelDirectory

    directory = ModelDirectory(Path(path), checked=True)
    spec = detect_engine(directory)
    if spec.snapshot_module and spec.bundle is None:
        import_module(spec.snapshot_module).warm_up_snapshot(directory, BrowserHost.instantiate)
        gc.collect()  # frees the probe's WebAssembly instances
