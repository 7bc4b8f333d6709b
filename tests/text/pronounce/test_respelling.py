import random

import pytest

from pixeltalk.text.english.pronounce.arpabet import PHONES
from pixeltalk.text.pronounce import Lexicon, respell


def parse_phones(reading):
    ((_, phones),) = Lexicon({"word": reading}).find("word")
    return phones


# Users' files depend on these: add rows, but never change one.
@pytest.mark.parametrize(
    ("respelling", "phones"),
    [
        ("shiv-AWN", "SH IH0 V AO1 N"),
        ("her-MY-oh-nee", "HH ER0 M AY1 OW0 N IY0"),
        ("Koo-ber-NET-eez", "K UW2 B ER0 N EH1 T IY0 Z"),
        ("WUUS-tər", "W UH1 S T ER0"),
        ("SEER-shuh", "S IH1 R SH AH0"),
        ("KEEN-wah", "K IY1 N W AA0"),
        ("dy-JEST", "D AY0 JH EH1 S T"),
        ("EM-ih-ly", "EH1 M IH0 L IY0"),
        ("KATE-lin", "K EY1 T L IH0 N"),
        ("AN-na", "AE1 N N AH0"),
        ("ZHAHK", "ZH AA1 K"),
        ("GRACE", "G R EY1 S"),
        ("THINK", "TH IH1 NG K"),
        ("DHAIR", "DH EH1 R"),
        ("FEW", "F Y UW1"),
        ("YOO-niks", "Y UW1 N IH0 K S"),
        ("NIGHT", "N AY1 T"),
        ("eye-KEE-uh", "AY0 K IY1 AH0"),
        ("SHOW-mee", "SH AW1 M IY0"),
        ("GO-go", "G OW1 G OW0"),
        ("see-kwul", "S IY1 K W AH0 L"),
        ("dhuh-", "DH AH0"),
        ("engine-X", "EH2 N JH AH0 N EH1 K S"),
    ],
)
def test_respelling_parses_to_expected_phones(respelling, phones):
    assert " ".join(parse_phones(respelling)) == phones


@pytest.mark.parametrize(
    ("phones", "respelling"),
    [
        ("SH IH0 V AO1 N", "shiv-AWN"),
        ("P IH1 K S AH0 L", "PIK-suhl"),
        ("K AH0 M P Y UW1 T ER0", "kuhm-PYOO-tur"),
        ("AY1 L AH0 N D", "EYE-luhnd"),
        ("S T AO1 R IY0", "STOR-ee"),
        ("HH AA1 T D AO2 G", "HOT-Dawg"),
        ("SH", "/SH/"),
    ],
)
def test_respell_is_readable(phones, respelling):
    assert respell(tuple(phones.split())) == respelling


def test_random_phones_round_trip():
    rng = random.Random(3)
    for _ in range(2000):
        phones = tuple(rng.choices(PHONES, k=rng.randint(1, 8)))
        assert parse_phones(respell(phones)) == phones, respell(phones)


def test_respell_accepts_any_iterable_of_phones():
    phones = ("K", "AE1", "T")
    assert respell(list(phones)) == respell(iter(phones)) == respell(phones) == "KAT"
