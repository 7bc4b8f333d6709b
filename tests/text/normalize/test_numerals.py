import random

from pixeltalk.text.english.normalize import roman
from pixeltalk.text.english.normalize.numerals import verbalize_cardinal, verbalize_ordinal

UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
VALUES = dict(zip(UNITS + TENS, [*range(20), *range(20, 100, 10)], strict=True))
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}


def parse_cardinal(words):
    total = group = 0
    for word in words.split():
        if word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            group = group * 100 if word == "hundred" else group + VALUES[word]
    return total + group


def test_cardinals_round_trip():
    rng = random.Random(1)
    sparse = [int("".join(rng.choices("0001579", k=rng.randint(4, 15)))) for _ in range(2000)]
    for value in [*range(1200), *sparse]:
        assert parse_cardinal(verbalize_cardinal(value)) == value


def test_ordinals_match_their_written_suffix():
    for value in range(1, 1200):
        suffix = (
            "th" if 10 < value % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
        )
        assert verbalize_ordinal(value).endswith(suffix)
    assert [
        verbalize_ordinal(n) for n in (5, 8, 9, 12, 40)
    ] == "fifth eighth ninth twelfth fortieth".split()


def test_roman_numerals_parse_to_their_values():
    for value in range(1, 4000):
        numeral = "I" * value
        for long, short in zip(
            "IIIII VV XXXXX LL CCCCC DD DCCCC CCCC LXXXX XXXX VIIII IIII".split(),
            "V X L C D M CM CD XC XL IX IV".split(),
            strict=True,
        ):
            numeral = numeral.replace(long, short)
        assert roman.parse_numeral(numeral) == value
    assert [roman.parse_numeral(word) for word in ("", "IIII", "VIVID", "IC")] == [None] * 4
