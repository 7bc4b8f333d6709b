"""Token dictionaries, one for each parser."""


def _split(text):
    """Split on whitespace. In a token, ␣ stands for a space and ␤ for a newline."""
    return [token.replace("␣", " ").replace("␤", "\n") for token in text.split()]


SPACES = [" ", " ", " ", "\n", "\n", "\n\n", "\r", "\r\n", "\t", "    ", "\f", "\xa0", "\u2028"]
PROSE = [
    *SPACES,
    *" " * 20,
    *_split("""the cat And I A a It may May Jan Sat Dr St Mr No etc e.g U.S p.m am AM vs IV II x X
    Henry chapter USB NOT CPUs getName don't 's 'd un re read live UTC BC AD to of per sq
    0 1 2 05 12 13 24 30 31 60 100 555 1984 2024 1,000 3.14 .5 1st 22nd 1/2 1/0 ½ ⅟ 1e9 0x1F 90s
    9:05 00:00 2024-02-30 1/2/2024 555-0100 192.168.0.1 v1.2.3 1-2 5'11" ٣ ３ ① Ⅳ 𝟗
    $ € £ ¥ ¢ USD million bn k K M km kg mph in s m ft h % ° °C ² ³ ⁻ ₂ µ www .com http:// a@b.c
    é e\u0301 ß ﬁ İ ǅ ŉ α Ω мир 你好 の 한 。 、 « » ¿ 🎉 \u200d \ufe0f \u200b \xad \0 \ud800
    . . .␣ .␣ , ,␣ ! ? : ; - - -- – — / ' " ’ “ ” ( ) [ ] @ # & + = * _ < > ^ ~ • \\ … ... [1] a)
    № § × ± − :) <laugh> \u0301\u0323"""),
]
MARKDOWN = [
    *SPACES * 3,
    *_split("""* ** *** _ __ ~~ ~~~ ` `` ``` ```md ```py [ ] ]( ( ) ![ [a](b.c) [a][b] [^1] [^1]:
    [a]:␣/u : < > <b> </b> <br> <h1> </h1> <td> <p> </p> <sup> <pre> </pre> <!-- --> <script>
    </script> <div␣hidden> </div> <a␣href=" "> <break/> <http://a.b> <a@b.c> &amp; &#10; &#0;
    &#xD800; &#32; &nbsp; & ; \\ | |␣ --- +++ === |---| +--+ {#a} - + . , ! " ' é 😀 • → 3.14 word
    Word the >␣ #␣ ␣# -␣ *␣ 1.␣ 2)␣ a)␣ (iv)␣ [␣]␣ \ufeff \u3000 \x1c \x1b[1m \x1b x:␣y Chapter␣1
    XII Epilogue PART␣TWO A␣line␣of␣words␣that␣goes␣on␣for␣as␣long␣as␣a␣wrapped␣one␣would␣go"""),
]
_ELEMENTS = """a b p div li ol ul dt dd table tr td h1 h2 pre code sup nav title svg script style
    textarea blockquote button body select dialog rt plaintext""".split()
HTML = [
    *SPACES,
    *(f"<{slash}{name}>" for name in _ELEMENTS for slash in ("", "/")),
    *_split("""word Word. It␣is␣so,␣they␣say.␣ 12 -2 1.␣ -␣ | ² < > </ /> <! <? <![ ]]> <![CDATA[
    <!-- --> <!DOCTYPE␣a␣[ ]> <a␣ href=# id=a " ' = <a␣href=#␣id=b> <ol␣start=9> <li␣value=3> <br>
    <br> <hr> <p␣hidden> <i␣style="display:␣none"> <img␣alt="a␣b"> <img␣alt=A> <p␣class=menu> & &#
    &#x &amp; &#0; &#9; &#xD800; &#x110000; &nbsp; ; 9 \0 \x1c \x1b[1m \ud800 \ufeff""")
    * 2,
]
SSML_TEXT = [
    *PROSE[::3],
    *_split("&amp; &#10; &#x1F600; &nbsp; &lt; <![CDATA[&a;]]> <!--é-->"),
]
SSML_ELEMENT_SAMPLES = _split("""<s/> <p>a</p> <break/> <mark␣name="a"/> <sub␣alias="a">b</sub>
    <phoneme␣ph="a"/> <say-as␣interpret-as="date">1</say-as> <emphasis>a</emphasis>""")
IPA = _split("ˈ ˌ ə ɹ r ʃ t ɪ a ʊ e n̩ ː . ␣ / ˞ ɜ k \u0303 ʔ x Q 5")
ARPABET = _split("AH0␣ AH␣ IY1␣ ER2␣ K␣ NG␣ T␣ ah1␣ AH3␣ Q␣ 1 ␣")
_AMOUNTS = _split("+ - . 0 1 5 60 999999999 % st Hz dB s ms ␣ slow loud x-high default silent")
SSML_ELEMENTS = {
    **{name: {} for name in ("p", "s", "speak", "audio", "desc", "x:y")},
    "break": {"time": _split("1s 500ms 0s .1s 61s 1"), "strength": ["weak", "none"]},
    "prosody": {"rate": _AMOUNTS, "pitch": _AMOUNTS, "volume": _AMOUNTS},
    "emphasis": {"level": ["strong", "reduced"]},
    "say-as": {
        "interpret-as": _split("""characters spell-out digits cardinal number ordinal date time
            telephone currency fraction unit address expletive verbatim x"""),
        "format": _split("mdy dmy ymd md dm ym y d m hms12 hms24 x"),
    },
    "sub": {"alias": PROSE},
    "phoneme": {"ph": IPA + ARPABET[:3], "alphabet": ["ipa", "ipa", "x-arpabet"]},
    "mark": {"name": ["a", ""]},
    "voice": {"name": ["Pia", " "]},
}
SYLLABLES = _split("shiv AWN Ka tee ə uh eye y e es ce ge qu ng r x TH ew igh - - - ' ␣ a B the")
LEXICON = [
    *SYLLABLES,
    *ARPABET,
    *_split('= = ␣=␣ " # / . , km US us C++ é İ ß \u0301\u0323 \u200b \ufeff 5 мир'),
    *SPACES,
]
ADDRESS = _split("""hf: HF:// https:// http:// huggingface.co hf.co example.test / / / a b . .. @ :
    0 80 99999 [ ] ::1 ? # % %2F %00 %ff tree/ resolve/ main model_manifest.json onnx/tts.json
    {path} \\ ␣ é ℀ \0 \ud800 ␤""")
PAGE_HEAD = _split("<!-- --> <!----> <html> <!doctype <?xml < ␣ { \ufeff a ␤")
MODEL_CARD = _split('--- license: ␣ mit " tags: - é ␤ ␤ ---␤')
