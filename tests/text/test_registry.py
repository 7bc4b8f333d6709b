import codecs
import copy

import pytest

from pixeltalk.errors import OptionError
from pixeltalk.text.events import Run
from pixeltalk.text.registry import LANGUAGES, get_language


def test_english_frontend_applies_its_lexicon():
    spec = get_language("en")
    lexicon = spec.load_lexicon_class()({"SQL": "sequel"})
    frontend = spec.create_frontend(lexicon, weak_forms=False)
    (sentence,) = *frontend.feed(Run("SQL 2", 0, 5)), *frontend.close()
    assert [word.word for word in sentence.words] == ["sequel", "two"]
    assert copy.deepcopy(lexicon) is lexicon


def test_language_without_frontend_is_rejected():
    with pytest.raises(OptionError, match=r"lang must be one of .*'en'"):
        get_language("xx").create_frontend(None, weak_forms=False)


def test_legacy_encodings_are_codecs():
    assert get_language("xx").legacy_encodings == ("cp1252",)
    assert all(codecs.lookup(name) for spec in LANGUAGES.values() for name in spec.legacy_encodings)
