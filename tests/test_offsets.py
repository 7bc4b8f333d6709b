import random

from pixeltalk.offsets import OffsetMap


def test_offsets_match_the_utf16_codec_for_any_chunking():
    generator = random.Random(0)
    for _ in range(100):
        pieces = [
            "".join(generator.choices("a é中😀𝟗", k=generator.randrange(6))) for _ in range(5)
        ]
        offsets, text = OffsetMap(), "".join(pieces)
        for piece in pieces:
            offsets.extend(piece)
        for points in range(len(text) + 1):
            units = len(text[:points].encode("utf-16-le")) // 2
            assert offsets.to_utf16(points) == units
            assert offsets.to_code_points(units) == points
