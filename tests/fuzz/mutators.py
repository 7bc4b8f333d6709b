"""Text generators, and structure-preserving mutators of text, bytes and JSON."""

import copy
import json

_PLANES = [0x80, 0x250, 0x2200, 0x3400, 0x10000, 0x20000, 0x110000]
# Near the scanners' lookahead limits.
_REPEAT_COUNTS = [2, 3, 5, 20, 41, 101, 201, 402, 1001]
_BOUNDARY_INTS = [
    0,
    1,
    3,
    127,
    128,
    255,
    2**15,
    2**16 - 1,
    2**24,
    2**31 - 1,
    2**31,
    2**32 - 1,
    2**63 - 1,
]
_JSON_VALUES = [
    *(
        None,
        True,
        False,
        -1,
        0.5,
        1e308,
        float("inf"),
        float("nan"),
        10**30,
        10**400,
        *_BOUNDARY_INTS,
    ),
    *("", "1", "false", "a\nb", "\ud800", "\0", "../x", "é", "x" * 5000, "B " * 5000),
    *([], {}, [[]], [None], [1, "a"], {"a": {}}, {"": 0}, ["a"] * 3000),
]


def generate_character(rng):
    return chr(rng.randrange(rng.choice(_PLANES)))


def choose_fragment(rng, fragments):
    if rng.random() < 0.04:
        return generate_character(rng)
    token = rng.choice(fragments)
    return (token * rng.choice(_REPEAT_COUNTS))[:2100] if rng.random() < 0.02 else token


def generate_text(rng, fragments, max_count=30):
    """Draw from a small subset of `fragments`, so that its members occur in many orders."""
    subset = rng.choices(fragments, k=rng.choice([3, 8, 60]))
    return "".join(choose_fragment(rng, subset) for _ in range(rng.randint(1, max_count)))


def _mutate_sequence(rng, sample, generate_insertion):
    """Delete, copy or replace (with `generate_insertion()`) slices of a str or bytes."""
    for _ in range(rng.choice([1, 1, 2, 5])):
        start, copy_start = rng.randint(0, len(sample)), rng.randint(0, len(sample))
        end = start + rng.choice([0, 0, 1, 2, 8, 40, len(sample)])
        middle = rng.choice(
            [
                sample[:0],
                sample[copy_start : copy_start + 30],
                generate_insertion(),
                generate_insertion(),
            ]
        )
        sample = sample[:start] + middle + sample[end:]
    return sample


def mutate_text(rng, sample, fragments):
    return _mutate_sequence(rng, sample, lambda: choose_fragment(rng, fragments))


def mutate_bytes(rng, sample, anchors=()):
    """Usually overwrite a field just after one of `anchors`, which preserves offsets."""
    if rng.random() < 0.25 or not sample:
        return _mutate_sequence(rng, sample, lambda: rng.randbytes(rng.choice([1, 4])))
    mutated = bytearray(sample)
    for _ in range(rng.choice([1, 1, 3])):
        offset = rng.randrange(len(sample))
        if anchors:
            offset = max(sample.find(rng.choice(anchors), offset), 0) + rng.randrange(48)
        number = rng.choice([*_BOUNDARY_INTS, rng.getrandbits(64)])
        field = number.to_bytes(8, "little")[: rng.choice([1, 2, 4, 8])]
        mutated[offset : offset + len(field)] = field
    return bytes(mutated)


def _mutate_json_value(rng, value):
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.08:
        return rng.choice([*_JSON_VALUES, [value], str(value)])
    value = copy.copy(value)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.85:
        value[key] = _mutate_json_value(rng, value[key])
    elif isinstance(value, dict):
        value[rng.choice(["", "a\nb", "\ud800", "x" * 5000, key.upper()])] = value.pop(key)
    else:
        del value[key]
    return value


def mutate_json(rng, content):
    if rng.random() < 0.1:
        tokens = [b"[" * 5000, b"9" * 5000, b"\xff", b"\0", b'"', b",", b"\xef\xbb\xbf"]
        return _mutate_sequence(rng, content, lambda: rng.choice(tokens))
    value = json.loads(content)
    for _ in range(rng.choice([1, 1, 2])):
        value = _mutate_json_value(rng, value)
    return json.dumps(value).encode()


def split_randomly(rng, text):
    """Return chunks of `text`, some of them empty."""
    count = rng.choice([1, 4, min(len(text), 200)])
    offsets = [0, *sorted(rng.choices(range(len(text) + 1), k=count)), len(text)]
    return list(map(text.__getitem__, map(slice, offsets, offsets[1:], strict=False)))
