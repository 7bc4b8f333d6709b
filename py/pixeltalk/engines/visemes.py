"""The 15 Oculus visemes, by phone."""

SILENCE = "sil"

_PHONES = {
    "PP": "P B M",
    "FF": "F V",
    "TH": "TH DH",
    "DD": "T D",
    "kk": "K G NG",
    "CH": "CH JH SH ZH",
    "SS": "S Z",
    "nn": "N L",
    "RR": "R ER",
    "aa": "AA AE AH AW AY",
    "E": "EH EY HH",
    "I": "IH IY Y",
    "O": "AO OW OY",
    "U": "UH UW W",
}

VISEMES = {
    phone + stress: viseme
    for viseme, phones in _PHONES.items()
    for phone in phones.split()
    for stress in ("", "0", "1", "2")
}
