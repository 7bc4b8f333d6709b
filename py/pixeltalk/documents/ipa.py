"""The International Phonetic Alphabet, as ARPAbet with stress."""

import re
import unicodedata

from pixeltalk.errors import InputError
from pixeltalk.text.english.pronounce.arpabet import VOWELS

# The nearest American sounds. A 0 marks a vowel that takes no stress unless it is given one.
_IPA = dict(
    pair.split("=")
    for pair in (
        "i=IY ɪ=IH e=EY eɪ=EY ɛ=EH æ=AE a=AA ɑ=AA ɒ=AA ɔ=AO o=OW oʊ=OW əʊ=OW ʊ=UH u=UW ʌ=AH "
        "ə=AH0 ɐ=AH0 ɨ=IH0 ᵻ=IH0 ᵊ=AH0 ɚ=ER0 ɝ=ER ɜ=ER ɜɹ=ER əɹ=ER0 ə˞=ER0 ɜ˞=ER aɪ=AY ɑɪ=AY ʌɪ=AY "
        "aʊ=AW ɑʊ=AW ɔɪ=OY oɪ=OY ɛɪ=EY eə=EH,R ɛə=EH,R eəɹ=EH,R ɛəɹ=EH,R y=UW ʏ=UH ʉ=UW ɯ=UW ø=ER "
        "œ=ER ɵ=OW ɘ=AH0 ɤ=AH p=P b=B t=T d=D k=K ɡ=G g=G ʔ=T ɾ=D f=F v=V θ=TH ð=DH s=S z=Z ʃ=SH "
        "ʒ=ZH h=HH ɦ=HH x=K χ=K tʃ=CH ʧ=CH dʒ=JH ʤ=JH m=M ɱ=M n=N ŋ=NG ɲ=N,Y l=L ɫ=L ɬ=L ʎ=L,Y ɹ=R "
        "ɻ=R ʁ=R ʀ=R j=Y w=W ʍ=W ɥ=W ʋ=V β=V ɸ=F ɣ=G c=K q=K ɕ=SH ʂ=SH ʑ=ZH ʐ=ZH "
        "l̩=AH0,L n̩=AH0,N m̩=AH0,M ɹ̩=ER0"
    ).split()
)
_STRESS = {"ˈ": "1", "'": "1", "ˌ": "2", ",": "2"}
# Length, ties, aspiration and other detail that ARPAbet lacks; the syllabic mark is kept.
_DETAIL = "[ːˑ:ʰʲʷˠ‿\u0300-\u0328\u032a-\u036f]"


def convert_ipa(ipa: str) -> tuple[str, ...]:
    plain = re.sub(_DETAIL, "", unicodedata.normalize("NFD", ipa)).replace("r", "ɹ")
    phones: list[str] = []
    stress = ""
    for symbol in re.findall("|".join([*sorted(_IPA, key=len, reverse=True), r"\S"]), plain):
        if symbol in _STRESS:
            stress = _STRESS[symbol]
        elif symbol in _IPA:
            for phone in _IPA[symbol].split(","):
                if stress and phone[:2] in VOWELS:
                    phone, stress = phone[:2] + stress, ""
                phones.append(phone)
        elif symbol not in "./[]-|":
            raise InputError(f"{symbol!r} is not an IPA sound that English can say")
    if not any(phone.endswith("1") for phone in phones):  # the first full vowel takes the stress
        for index, phone in enumerate(phones):
            if phone in VOWELS:
                phones[index] += "1"
                break
    return tuple(phone + "0" if phone in VOWELS else phone for phone in phones)
