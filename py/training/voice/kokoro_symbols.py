"""Our tokens as Kokoro's symbols."""

from collections.abc import Sequence

_SYMBOLS = dict(
    pair.split("=")
    for pair in """AA=ɑ AE=æ AH=ʌ AH0=ə AO=ɔ AW=W AY=I EH=ɛ ER=ɜɹ ER0=əɹ EY=A IH=ɪ IY=i OW=O OY=Y
    UH=ʊ UW=u CH=ʧ DH=ð G=ɡ HH=h JH=ʤ NG=ŋ R=ɹ SH=ʃ TH=θ Y=j ZH=ʒ""".split()
)
_STRESS = {"1": "ˈ", "2": "ˌ"}
# Kokoro learned these weak forms under other symbols than the rules give.
_WEAK_FORMS = {
    "AH0": ["ɐ"],
    "AH0 N": ["ɐ", "n"],
    "AH0 V": ["ʌ", "v"],
    "W AH0 Z": ["w", "ʌ", "z"],
    "F R AH0 M": ["f", "ɹ", "ʌ", "m"],
    "HH ER0": ["h", "ɜɹ"],
    "W ER0": ["w", "ɜɹ"],
    "T UW0": ["t", "ʊ"],
}


def _spell_word(phones: Sequence[str]) -> list[str]:
    if known := _WEAK_FORMS.get(" ".join(phones)):
        return known
    spelled = []
    for index, phone in enumerate(phones):
        base = phone.rstrip("012")
        symbol = _SYMBOLS.get(phone) or _SYMBOLS.get(base) or base.lower()
        before, after = phones[index - 1] if index else "", phones[index + 1 : index + 3]
        if phone == "T" and after and after[0].endswith("0") and list(after) != ["AH0", "N"]:
            symbol = "T" if before == "R" or before[-1:].isdigit() else symbol  # the flap
        spelled.append(_STRESS.get(phone[-1], "") + symbol)
    return spelled


def _spell_american(tokens: Sequence[str]) -> list[str]:
    spelled: list[str] = []
    word: list[str] = []
    for token in tokens:
        if token[0].isalpha():
            word.append(token)
        else:
            spelled += _spell_word(word)
            spelled.append({"<bos>": "$", "<eos>": "$", "<space>": " "}.get(token, token))
            word = []
    return spelled


_LONG_VOWELS = frozenset("IY1 IY2 UW1 UW2 AO1 AO2".split())
_TO_BRITISH = str.maketrans("OæT", "Qat")


def _convert_to_british(tokens: Sequence[str], index: int, american: str) -> str:
    """An approximation from the American symbols: non-rhotic, with vowel length and no flap."""
    token, following = tokens[index], tokens[index + 1 : index + 2]
    next_phone = next((item for item in tokens[index + 1 :] if item != "<space>"), "<eos>")
    precedes_vowel, precedes_r = next_phone[-1].isdigit(), list(following) == ["R"]
    if token == "R" and not precedes_vowel:
        return "ː" if tokens[index - 1][:2] in ("AA", "AO", "EH") else "ə"
    if token.startswith("ER"):
        return american.replace("ɜ", "ɜː").removesuffix("" if precedes_vowel else "ɹ")
    if token.startswith("AA") and not precedes_r:
        return american.replace("ɑ", "ɒ")
    if token in _LONG_VOWELS and not precedes_r:
        return american + "ː"
    return american.translate(_TO_BRITISH)


def spell_tokens(tokens: Sequence[str], lang: str) -> list[str]:
    """The symbols of each token, for `lang` "en-US" or "en-GB"."""
    american = _spell_american(tokens)
    if lang != "en-GB":
        return american
    return [_convert_to_british(tokens, *item) for item in enumerate(american)]
