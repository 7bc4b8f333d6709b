"""The names of the letters."""

from pixeltalk.text.english.pronounce.arpabet import demote_stress
from pixeltalk.text.tables import parse_phone_table
from pixeltalk.text.words import Phones

LETTER_NAMES = parse_phone_table(
    """a EY1, b B IY1, c S IY1, d D IY1, e IY1, f EH1 F, g JH IY1, h EY1 CH, i AY1, j JH EY1,
    k K EY1, l EH1 L, m EH1 M, n EH1 N, o OW1, p P IY1, q K Y UW1, r AA1 R, s EH1 S, t T IY1,
    u Y UW1, v V IY1, w D AH1 B AH0 L Y UW0, x EH1 K S, y W AY1, z Z IY1"""
)


def spell_out(letters: str) -> Phones:
    """Return the names of `letters` (a to z) as one word, stressed on the last."""
    leading = tuple(phone for letter in letters[:-1] for phone in LETTER_NAMES[letter])
    return demote_stress(leading) + LETTER_NAMES[letters[-1]]
