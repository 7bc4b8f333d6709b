"""Text to speech that runs wholly in a web page.

tts = pixeltalk.load()
tts.render("Hello.").save("hello.wav")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pixeltalk.errors import (
    DownloadError,
    InputError,
    LimitError,
    ModelError,
    OptionError,
    PixeltalkError,
    SetupError,
)

if TYPE_CHECKING:
    from pixeltalk.documents import Document, open_document
    from pixeltalk.speaker import Speaker, aload, load
    from pixeltalk.speech import Chunk, Speech
    from pixeltalk.text.pronounce import Lexicon

__all__ = [
    "Chunk",
    "Document",
    "DownloadError",
    "InputError",
    "Lexicon",
    "LimitError",
    "ModelError",
    "OptionError",
    "PixeltalkError",
    "SetupError",
    "Speaker",
    "Speech",
    "aload",
    "load",
    "open_document",
]

# Imported on first use, so that `pixeltalk --help` does not wait for NumPy.
_LAZY_MODULES = {
    "Chunk": "speech",
    "Document": "documents",
    "Lexicon": "text.pronounce",
    "Speaker": "speaker",
    "Speech": "speech",
    "aload": "speaker",
    "load": "speaker",
    "open_document": "documents",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module 'pixeltalk' has no attribute {name!r}")
    return getattr(import_module(f"pixeltalk.{_LAZY_MODULES[name]}"), name)
