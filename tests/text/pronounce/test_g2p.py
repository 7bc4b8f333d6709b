import pytest

from pixeltalk.text.english.pronounce import g2p


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("blick", "B L IH1 K"),
        ("snape", "S N EY1 P"),
        ("phlight", "F L AY1 T"),
        ("knotch", "N AA1 CH"),
        ("crindle", "K R IH1 N D AH0 L"),
        ("spludge", "S P L AH1 JH"),
    ],
)
def test_pseudowords_follow_english_spelling(word, phones):
    assert " ".join(g2p.load_bundled_model().predict_phones(word)) == phones


@pytest.mark.parametrize(
    ("word", "expected_suffix"),
    [
        ("florbination", "EY1 SH AH0 N"),
        ("zentology", "AA1 L AH0 JH IY0"),
        ("brantistic", "IH1 S T IH0 K"),
    ],
)
def test_suffix_determines_the_stress(word, expected_suffix):
    phones = " ".join(g2p.load_bundled_model().predict_phones(word))
    assert phones.replace("IY2", "IY0").endswith(expected_suffix)
    assert phones.count("1") == 1
