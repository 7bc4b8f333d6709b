"""What the recipe does to features before training."""

import random
from pathlib import Path

import numpy as np
import pytest

import pixeltalk
from pixeltalk.engines.pivo import phrases
from pixeltalk.engines.pivo.questions import resolve_question_mark
from pixeltalk.frontend import read_sentences

pytestmark = pytest.mark.native

FIXTURE = Path(__file__).parents[1] / "vocoders/fixtures/speech.f32"


def tokenize_text(text):
    return phrases.tokenize_phrase(next(read_sentences(text)).words)[0]


@pytest.mark.parametrize(
    ("text", "rising"),
    [
        *((text, True) for text in ("Really?", "Went home?", "White or not?", "Were you there?")),
        *((text, True) for text in ("Do you know what it is?", "Is what he says true?")),
        *((text, False) for text in ("To whom?", "In which room?", "What, now?", "How'd it go?")),
        *((text, False) for text in ("Why?", "Where's Tom?", "And how are you?", "So, who won?")),
        *((text, False) for text in ("Is it.", "Is it!", "Is it,")),
    ],
)
def test_only_yes_or_no_questions_rise(text, rising):

    assert (resolve_question_mark(tokenize_text(text))[-2] == "?") == rising


def test_a_question_rises_from_its_nucleus_and_only_where_it_is_voiced():
    from training.voice.teacher import compute_question_rise

    f0_hz = np.r_[np.full(80, 200), np.zeros(20)].astype(np.float32)
    edited = f0_hz + compute_question_rise(f0_hz, nucleus_index=50)
    np.testing.assert_array_equal(edited[:40], f0_hz[:40])
    assert (np.diff(edited[50:80]) > 0).all()
    assert edited[79] > 200 * 2**0.5
    assert not edited[80:].any()


def test_the_pitch_curve_bridges_unvoiced_frames():
    from training.voice.teacher import interpolate_f0

    f0_hz = interpolate_f0(np.repeat(np.float32([100, 0, 200]), 8), 30)
    assert f0_hz[[0, -1]] == pytest.approx([100, 200])
    assert (np.diff(f0_hz) >= 0).all()


def test_only_commas_with_a_pause_are_kept():
    from training.voice.align import Aligned
    from training.voice.examples import remove_unpaused_commas

    symbols = "<bos> AY1 , <space> OW1 , <space> UW1 , <eos>".split()
    aligned = Aligned(symbols, None, np.array([0, 9, 3, 1, 9, 20, 0, 9, 2, 0]), 0)
    tokens, _, frames, _ = remove_unpaused_commas(aligned)
    assert " ".join(tokens) == "<bos> AY1 <space> OW1 , <space> UW1 , <eos>"
    assert frames.tolist() == [0, 9, 4, 9, 20, 0, 9, 2, 0]


def test_a_carrier_is_cut_only_at_a_pause():
    from training.voice.align import Aligned
    from training.voice.examples import remove_carrier

    symbols = "<bos> AY1 : <space> OW1 . <eos>".split()
    aligned = Aligned(symbols, np.arange(50), np.array([0, 10, 20, 0, 15, 5, 0]), 7)
    tokens, features, frames, start = remove_carrier(aligned, 3)
    assert (tokens, frames.tolist(), start) == ("<bos> OW1 . <eos>".split(), [0, 19, 5, 0], 33)
    assert features.tolist() == list(range(26, 50))
    assert remove_carrier(aligned._replace(frames=np.array([0, 28, 2, 0, 15, 5, 0])), 3) is None


def test_british_teachers_drop_r_except_before_a_vowel():
    from training.voice.kokoro_symbols import spell_tokens

    tokens = tokenize_text("Park far away.")
    assert "".join(spell_tokens(tokens, "en-US")) == "$pˈɑɹk fˈɑɹ əwˈA.$"
    assert "".join(spell_tokens(tokens, "en-GB")) == "$pˈɑːk fˈɑɹ əwˈA.$"


def test_level_normalization_undoes_a_change_of_volume():
    from training.voice.bands import normalize_level

    rng, features = random.Random(0), np.fromfile(FIXTURE, np.float32).reshape(-1, 20)
    tts, levels = pixeltalk.load(), []
    for _ in range(4):
        changed = features.copy()
        changed[:, 0] += rng.uniform(-6, 3)
        levels.append(20 * np.log10(tts.vocode(normalize_level(changed)[0]).std()))
    assert np.ptp(levels) < 0.2
    assert -27 < levels[0] < -21
