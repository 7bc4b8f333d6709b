"""Audio file metadata, and its serialization as ID3 and as Vorbis comments."""

import re
import struct
from typing import NamedTuple

GENRE = "Audiobook"
_MAX_TEXT_LENGTH = 1000  # characters
_UNPRINTABLE = r"[\0-\x1f\x7f-\x9f\ud800-\udfff]"
_IMAGE_SIGNATURES = {b"\xff\xd8\xff": "image/jpeg", b"\x89PNG\r\n\x1a\n": "image/png"}


class Tags(NamedTuple):
    """Empty fields are omitted from the file."""

    title: str
    artist: str = ""
    album: str = ""
    track_number: int | None = None
    cover: bytes = b""  # an encoded image


def normalize_tag_text(text: str) -> str:
    """Return one line without control characters or surrogates, of bounded length."""
    return " ".join(re.sub(_UNPRINTABLE, " ", text[:_MAX_TEXT_LENGTH]).split())


def get_image_type(image: bytes) -> str | None:
    """The media type of a JPEG or PNG, which are the formats that players display."""
    return next((name for key, name in _IMAGE_SIGNATURES.items() if image.startswith(key)), None)


def build_vorbis_comments(tags: Tags) -> dict[str, str]:
    """The non-empty text fields, by their lowercase Vorbis comment names."""
    fields = {
        "title": tags.title,
        "artist": tags.artist,
        "album": tags.album,
        "tracknumber": "" if tags.track_number is None else str(tags.track_number),
        "genre": GENRE,
    }
    return {name: text for name, value in fields.items() if (text := normalize_tag_text(value))}


def build_id3_tag(tags: Tags) -> bytes:
    """ID3v2.3, which more players read than 2.4. A cover other than JPEG or PNG is omitted."""
    frame_ids = {
        "title": b"TIT2",
        "artist": b"TPE1",
        "album": b"TALB",
        "tracknumber": b"TRCK",
        "genre": b"TCON",
    }
    frames = {
        frame_ids[name]: b"\x01" + text.encode("utf-16")  # 1 selects UTF-16 with a BOM
        for name, text in build_vorbis_comments(tags).items()
    }
    if image_type := get_image_type(tags.cover):
        # Latin-1 media type, picture type 3 (front cover), empty description.
        frames[b"APIC"] = b"\0%s\0\x03\0%s" % (image_type.encode(), tags.cover)
    body = b"".join(struct.pack(">4sIH", key, len(data), 0) + data for key, data in frames.items())
    synchsafe_size = bytes(len(body) >> shift & 0x7F for shift in (21, 14, 7, 0))
    return b"ID3\x03\0\0" + synchsafe_size + body
