"""Option resolution, single parsing and bundle declaration, with no model."""

import pytest

from pixeltalk import errors, request
from pixeltalk.options import Abilities, ModelProfile, VoiceInfo
from pixeltalk.request import SynthesisRequest

TAGS = {"A": "en-US", "B": "en-GB", "C": "es-MX", "D": "es"}
PROFILE = ModelProfile(
    {name: VoiceInfo(name, tag) for name, tag in TAGS.items()},
    Abilities((0.5, 3), None, None, ("en", "es", "fr"), ("fargan", "fwgan")),
    create_frontend=None,
)


@pytest.mark.parametrize(
    ("options", "default_voice", "expected"),
    [
        ({}, None, ("A", "en")),
        ({"lang": "EN_us"}, "B", ("B", "en")),
        ({"lang": "es-ES"}, "B", ("C", "es")),
        ({"lang": "fr"}, "B", ("B", "fr")),
        ({"voice": "d", "lang": None}, None, ("D", "es")),
        ({"voice": "A", "lang": "es"}, None, ("A", "es")),
    ],
)
def test_voice_and_language_default_to_each_other(options, default_voice, expected):
    resolved = SynthesisRequest("", options, PROFILE, default_voice).options
    assert (resolved.voice, resolved.lang) == expected


def test_bundles_are_known_before_any_text_is_consumed():
    pieces = iter(["Hello."])
    bundles = SynthesisRequest(pieces, {"vocoder": "FWGAN"}, PROFILE).bundles
    assert [bundle.name for bundle in bundles] == ["fwgan"]
    assert list(pieces) == ["Hello."]


def test_text_is_parsed_once_and_lazily(monkeypatch):
    calls = []
    monkeypatch.setattr(request, "parse", lambda *args: calls.append(args) or object())
    instance = SynthesisRequest("Hi.", {"format": "text"}, PROFILE)
    assert calls == []
    assert instance.document is instance.document
    assert calls == [("Hi.", "text", "article")]


def test_lexicon_is_reparsed_only_when_it_changes():
    entries = {"sql": "sequel"}
    first, second = (SynthesisRequest("", {"lexicon": entries}, PROFILE).lexicon for _ in range(2))
    assert first is second
    entries["gif"] = "jif"
    assert len(SynthesisRequest("", {"lexicon": entries}, PROFILE).lexicon) == 2
    with pytest.raises(errors.InputError, match="must both be text"):
        _ = SynthesisRequest("", {"lexicon": {"sql": []}}, PROFILE).lexicon


def test_each_error_class_has_a_distinct_reason():
    classes = [value for value in vars(errors).values() if isinstance(value, type)]
    assert len({cls.reason for cls in classes}) == len(classes)
    assert (errors.NoWordsError.code, errors.NoWordsError.reason) == ("input", "no-words")
