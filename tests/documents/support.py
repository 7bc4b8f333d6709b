"""Ways to look at a document in one line."""

import io
import zipfile

from pixeltalk.documents import Document, parse
from pixeltalk.text.events import Break, Run


def script(events):
    """What is said, with " / " where a sentence is made to end."""
    text = "".join(
        event.text if isinstance(event, Run) else "\0"
        for event in events
        if isinstance(event, Run) or (isinstance(event, Break) and event.ends_sentence)
    )
    parts = (" ".join(part.split()).replace(" ,", ",") for part in text.split("\0"))
    return " / ".join(filter(None, parts))


def read_text(text, format=None):
    return script(parse(text, format).events())


def get_blocks(document: Document):
    return [(kind, document.text[start:end]) for kind, start, end in document.blocks]


def get_pauses(document: Document):
    return [event.seconds for event in document.events() if isinstance(event, Break) and event[0]]


def uncut(events):
    """Events with their runs split into characters, so that where they were cut does not show."""
    result = []
    for event in events:
        if isinstance(event, Run) and len(event.text) == event.end - event.start:
            result += [(each, event.start + i, event[3:]) for i, each in enumerate(event.text)]
        else:
            result.append(event)
    return result


def archive(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as target:
        for name, content in files.items():
            target.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return buffer.getvalue()
