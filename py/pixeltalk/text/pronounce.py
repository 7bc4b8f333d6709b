"""The public pronunciation API."""

from pixeltalk.text.english.pronounce.arpabet import parse_arpabet
from pixeltalk.text.english.pronounce.lexicon import Lexicon
from pixeltalk.text.english.pronounce.pronouncer import Pronouncer
from pixeltalk.text.english.pronounce.respelling import respell

__all__ = ["Lexicon", "Pronouncer", "parse_arpabet", "respell"]
