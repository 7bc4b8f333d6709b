"""Voice names in SSML."""

import numpy as np
import pytest

import pixeltalk

pytestmark = pytest.mark.native


@pytest.fixture(scope="module")
def tts():
    return pixeltalk.load()


@pytest.mark.parametrize("batch", [False, True])
def test_unknown_voice_falls_back_to_the_callers_and_is_reported_once(tts, batch):
    text = '<speak>One <voice name="en-US-Ava">two. Three.</voice></speak>'
    speech = tts.render(text, format="ssml", voice="Max", batch=batch)
    np.testing.assert_array_equal(
        speech.samples, tts.render("One two. Three.", voice="Max").samples
    )
    offset = text.index("two")
    assert speech.skipped == [('<voice name="en-US-Ava">', offset, offset)]


@pytest.mark.parametrize("name", ["mAX", "Nobody Max Pia"])
def test_first_known_name_is_used(tts, name):
    speech = tts.render(f'<speak><voice name="{name}">Hello.</voice></speak>', format="ssml")
    np.testing.assert_array_equal(speech.samples, tts.render("Hello.", voice="Max").samples)
    assert not speech.skipped
