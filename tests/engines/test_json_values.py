"""A fault in a model's JSON is named by its place, and harmless differences are taken."""

import json

import pytest

from pixeltalk.engines.pivo import metadata
from pixeltalk.errors import ModelError
from pixeltalk.resources import resolve_model_path

TEXT = (resolve_model_path(None) / metadata.METADATA_FILE).read_text()


def changed(config=(), **facts):
    data = json.loads(TEXT) | facts
    data["config"] |= dict(config)
    return json.dumps(data).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"a": 1,,}', "not JSON at line 2, column 8"),
        (b'{"Zo\xeb": 0}', "byte 4 is not UTF-8"),
        (b"9" * 5000, "thousands of digits"),
        (b"[]", "it must be an object, not a list"),
        (b"{}", "config is missing"),
        (changed(weak_forms="false"), "weak_forms must be true or false, not 'false'"),
        (changed(cache_names=["a", []]), r"cache_names\[1\] must be one line"),
        (changed(voices={"a\nb": 0}), "each name in voices must be one line"),
        (changed(voices={"Pia": 2**64}), "voices.Pia must be a whole number"),
        (changed(lead_in="B " * 5000), "lead_in must be one line of at most 1,000"),
        (changed({"heads": 0}), "config.heads must be a whole number from 1"),
        (changed({"max_token_frames": 10**9}), "max_token_frames must be .* to 6,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(content, cause):
    with pytest.raises(ModelError, match=f"metadata.json is damaged.*{cause}"):
        metadata.parse_metadata(content)


def test_the_way_it_was_written_does_not_matter():
    clean = metadata.parse_metadata(TEXT.encode())
    assert metadata.parse_metadata(changed({"heads": 1.0}, frontend=None)) == clean
    assert [*metadata.parse_metadata(changed(voices={"Max": 1, "Pia": 0})).voices] == ["Pia", "Max"]
    for encoding in ("utf-8-sig", "utf-16"):
        assert metadata.parse_metadata(TEXT.encode(encoding)) == clean


@pytest.mark.parametrize("frontend", ["pivo-en-v1", "PiVo_en_v2", "en-US", "g2p_en", "cmudict"])
def test_english_frontend_names_are_accepted(frontend):
    assert metadata.parse_metadata(changed({}, frontend=frontend)) == metadata.parse_metadata(
        changed({})
    )
