"""The names of signs, in the languages other than English that have them here.

A sign with no name is left to the model if it knows the character, and is reported if not.
"""

_SIGNS = "@ = # № ° < > × ÷ ± ² ³ / a/b ₩ ¥".split()
_NAMES = {
    "de": """at; gleich; Raute; Nummer; Grad; kleiner als; größer als; mal; geteilt durch;
        plus minus; hoch zwei; hoch drei; Schrägstrich; {0} durch {1}; Won; Yen""",
    "es": """arroba; igual a; almohadilla; número; grados; menor que; mayor que; por; entre;
        más menos; al cuadrado; al cubo; barra; {0} sobre {1}; wones; yenes""",
    "fr": """arobase; égale; dièse; numéro; degrés; inférieur à; supérieur à; fois; divisé par;
        plus ou moins; au carré; au cube; barre oblique; {0} sur {1}; wons; yens""",
    "it": """chiocciola; uguale a; cancelletto; numero; gradi; minore di; maggiore di; per; diviso;
        più o meno; al quadrato; al cubo; barra; {0} su {1}; won; yen""",
    "ja": """アット; イコール; シャープ; ナンバー; 度; 小なり; 大なり; かける; わる;
        プラスマイナス; の二乗; の三乗; スラッシュ; {1}分の{0}; ウォン; 円""",
    "ko": """골뱅이; 이퀄; 샵; 넘버; 도; 보다 큰; 보다 작은; 곱하기; 나누기;
        플러스 마이너스; 제곱; 세제곱; 슬래시; {1}분의 {0}; 원; 엔""",
    "pt": """arroba; igual a; cardinal; número; graus; menor que; maior que; vezes; dividido por;
        mais ou menos; ao quadrado; ao cubo; barra; {0} sobre {1}; wons; ienes""",
}


def get_sign_names(lang: str) -> dict[str, str]:
    """The entry "a/b" is a template for a fraction's two numbers."""
    if lang not in _NAMES:
        return {}
    return dict(zip(_SIGNS, map(str.strip, _NAMES[lang].split(";")), strict=True))
