"""What the model is given to read. "Fault" numbers are those of docs/supertonic.md."""

import random
import re

import pytest

from documents import test_epub
from engines.supertonic.support import ALPHABETS, decode_ids, passages, script, sentences, skipped
from pixeltalk.documents import open_document
from pixeltalk.engines.supertonic.sounds import estimate_phones
from pixeltalk.engines.visemes import VISEMES
from pixeltalk.errors import OptionError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'She said "hi" to Dr. Lee (a well-known man).',
            'She said "hi" to Doctor Lee (a well-known man).',
        ),
        ("$5 is 20% off", "Five dollars is twenty percent off."),
        ("A USB cable for NASA, plan A", "A you ess bee cable for Nasa, plan ay."),
        ("Wait... what?! The dogs' café.", "Wait... what?! The dogs' café."),
        ("Søren's Straße", "Soren's Strasse."),
        ("He said 'hello' twice", "He said 'hello' twice."),
        ("Add .5 more", "Add point five more."),
        ("I don´t re\u2011enter or co\u2010own", "I don't re-enter or co-own."),
        ("Love ❤️ and 👩\u200d💻 work", "Love and work."),
        ("Use 1/2 or ½ in C#, wait—no", "Use one half or one half in see sharp, wait, no."),  # 10
        ("Type O-, ↓ 3%, 2**8", "Type oh minus, down three percent, two to the power of eight."),
        ("Solve 𝑎 x = -y", "Solve ay ex equals minus why."),
        ("Fruit, e.g. figs", "Fruit, for example figs."),
        ("One \t , two", "One, two."),
    ],
)
def test_english_is_normalised_and_keeps_its_case_and_punctuation(text, expected):
    assert script(text) == expected


def test_language_tags_in_the_text_are_read_as_words():
    assert script("Say <ko> now </en>", format="text") == "Say ko now slash en."
    assert script("Say <ko> now </en>") == "Say ko now."  # a chat reply's wrapper tag is skipped


@pytest.mark.parametrize(
    ("lang", "text", "expected", "skipped_spans"),
    [
        ("es", "El Dr. Paz pagó 5 $ a la NASA", "El Dr. Paz pagó 5 $ a la NASA.", []),
        ("es", "Hola 𠀀 amigo", "Hola amigo.", ["𠀀"]),
        ("fr", "Il dit 你好 à Dvořák, Øre, ß", "Il dit à Dvorák, Ore, ss.", ["你好"]),
        ("ko", "외곬", "외골.", []),
        ("es", "Dijo 'hola' ayer", "Dijo 'hola' ayer.", []),
        ("es", "Suma .5 más", "Suma .5 más.", []),
        ("fr", "l´eau peut\u2011être a\u2010t", "l'eau peut-être a-t.", []),
        ("es", "Te ❤️ veo 👩\u200d💻 a\u200bquí", "Te veo aquí.", []),
        ("es", "1/2 o ½ a 20 °C—no", "1 sobre 2 o 1 sobre 2 a 20 grados C, no.", []),
        ("ko", "1/2 은 ₩500", "2분의 1 은 500 원.", []),
        ("fr", "a@b, i.e., n° 5, 2 < 3", "a arobase b, i.e., numéro 5, 2 inférieur à 3.", []),  # 11
        ("pt", "Diga <ko> já", "Diga ko já.", ["<", ">"]),
        ("es", "Ventas ↓ 3 ✓ y 2*4", "Ventas 3 y 2 4.", ["↓", "✓", "*"]),
        ("pt", "10⁴ ≠ 5", "10 5.", ["⁴", "≠"]),
        ("es", "Uno \t , dos", "Uno, dos.", []),
        ("es", "—¿Vienes? —dijo", "¿Vienes? dijo.", []),
    ],
)
def test_english_rules_do_not_apply_to_other_languages(lang, text, expected, skipped_spans):
    assert (script(text, lang), skipped(text, lang)) == (expected, skipped_spans)


def test_a_sign_with_no_name_in_the_language_is_reported():
    assert (script("да = нет", "ru", 3), skipped("да = нет", "ru", 3)) == ("да нет.", ["="])


@pytest.mark.parametrize("lang", ["en", "es"])
def test_only_version_3_has_expression_tags(lang):
    assert script("Oh <laugh> no <ko>", lang, 3) == "Oh <laugh> no ko."
    assert script("Oh <laugh> no <ko>", lang, 2) == "Oh laugh no ko."


@pytest.mark.parametrize("lang", ["en", "ko"])
@pytest.mark.parametrize("text", ["🙂", " … ?", "❤️\u200d"])
def test_text_without_words_produces_no_chunk(lang, text):
    assert not passages(text, lang)


@pytest.mark.parametrize(
    ("lang", "parts"),
    [
        ("en", ['He said "go."', " So did I.", " Then Mr. F. Lee left."]),
        ("es", ['Dijo "ven."', " La Sra. J. Paz vino, etc. y se fue.", " ¿Y tú?"]),
        ("fr", ["« Viens ! »", " M. Roy vint."]),
        ("ja", ["ねこです。", "「いぬは？」", "はい。"]),
        ("de", ["Am 3. Mai kam er.", " Gut."]),
        ("ko", ["첫째 줄", "\n둘째 줄"]),
    ],
)
def test_sentence_ends_are_found(lang, parts):
    text = "".join(parts)
    starts = [each.words[0].start for each in sentences(text, lang, 3) if each.words]
    assert starts == [text.index(p) + re.search(r"\w", p).start() for p in parts]


def test_a_lexicon_is_written_in_letters_for_english_and_refused_elsewhere():
    lexicon = {"Siobhan": "SH IH0 V AO1 N", "WHO": "health office", "SQL": "S Q L", "five": "fife"}
    expected = "Ask Shiv-awn at the health office for ess cue ell fife."
    assert script("Ask Siobhan at the WHO for SQL 5", lexicon=lexicon) == expected
    ssml = '<phoneme ph="təˈmɑtoʊ">tomato</phoneme> <say-as interpret-as="characters">ok</say-as>'
    assert script(ssml, format="ssml") == "tuh-mah-toh oh kay."
    assert script(ssml, "es", format="ssml") == "tomato o k."
    with pytest.raises(OptionError, match="lexicon's readings are English"):
        script("Hola", "es", lexicon=lexicon)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("markdown", "# Año\n\nUn **ni**ño [aquí](http://a.b)."),
        ("html", "<h1>A&ntilde;o</h1><p>Un <b>ni</b>ño <a href=x>aquí</a>.<script>x</script>"),
        ("ssml", "<speak><p>An\u0303o</p><p>Un ni&#241;o <sub alias='aquí'>x</sub>.</p></speak>"),
    ],
)
def test_other_languages_are_read_from_documents(format, text):
    assert script(text, "es", format=format) == "Año.|Un niño aquí."


def test_other_languages_are_read_from_an_epub():
    book = open_document(test_epub.book(), "book.epub")
    words = [word for each in sentences(book, "fr") for word in each.words]
    assert [word.word for word in words] == re.findall(
        r"[\w']+", book.text.lower().replace("’", "'")
    )
    assert book.text[words[-2].start : words[-2].end] == "Café"


def test_offsets_point_at_the_source_and_crop_it():
    text = "😀 ¿Que\u0301 **tal**, l’ami? Bien."
    words = [word for each in sentences(text, "es") for word in each.words]
    assert [text[word.start : word.end] for word in words] == ["Que\u0301", "tal", "l’ami", "Bien"]
    assert script(text, "es", start=text.index("tal"), end=text.index("Bien")) == "tal, l'ami?"


def test_chunk_length_ramps_up_without_splitting_sentences():
    cut = script("This is one short sentence here. " * 30).split("|")
    assert [passage.count(".") for passage in cut] == [2, 5, 8, 8, 7]
    assert max(map(len, script("오늘 날씨가 좋네요. " * 60, "ko").split("|"))) in range(100, 121)


def test_a_long_first_sentence_starts_with_its_first_clause():
    first = "When the rain had stopped at last and the sun came out,"
    assert script(first + " we went on" * 12).split("|")[0] == first


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_a_long_sentence_is_cut_at_clauses_then_spaces_then_anywhere(lang):
    clause = "so the long road went on " * 5 + "and on"
    for joint in (", ", "—"):
        cut = script(joint.join([clause] * 7), lang).split("|")
        assert len(cut) > 3 and all(passage[:-1].endswith("and on") for passage in cut)
    for text in ("road " * 200, "lamina" * 170):
        cut = script(text, lang).split("|")
        assert max(map(len, cut)) <= 300
        assert re.sub(r"\W", "", "".join(cut).lower()) == text.replace(" ", "")


def test_markup_splits_only_on_significant_change():
    def cut(markup):
        return script(f"<speak>We go {markup} today.</speak>", format="ssml")

    assert cut("<emphasis>home</emphasis>") == "We go home today."
    assert cut('<prosody rate="50%">home</prosody>') == "We go,|home,|today."
    assert cut('<voice name="M1">home</voice>') == "We go,|home,|today."
    assert cut('home <break time="1s"/>') == "We go home,|today."


PIECES = [
    *"abcdeé ñ.,;:!?\"'()<>/-—–…«»¿。、！\n\n\t0123456789€%@#=°½²ß\u0301\u200d\xad\ufe0f\ud800",
    *[
        "   ",
        ". ",
        ", ",
        "Sr. ",
        " Casa ",
        "안녕",
        "곬",
        "ねこ",
        "カ",
        "да",
        "𠀀",
        "🙂",
        "＜",
        "≮",
        "ﷺ",
    ],
    *["<en>", "palabra " * 20],
]


@pytest.mark.parametrize(("lang", "version"), [("en", 2), ("es", 2), ("ko", 2), ("ja", 3)])
def test_ids_are_valid_and_independent_of_stream_chunking(lang, version):
    generator = random.Random(lang)
    for _ in range(25):
        pieces = generator.choices(PIECES, k=generator.randrange(90))
        pieces += [chr(generator.randrange(0x3400)) for _ in range(4)]
        generator.shuffle(pieces)
        text = "".join(pieces)
        for passage in passages(text, lang, version):
            (ids,), _ = ALPHABETS[version].encode([passage.text], lang)
            assert ids.min() >= 0 and len(passage.text) <= (300 if lang in ("en", "es") else 120)
            assert re.fullmatch(rf"<{lang}>[^<>/]+</{lang}>", decode_ids(ids, version)), text
            assert all(phone in VISEMES for w in passage.words for phone in estimate_phones(w.text))
        whole, streamed = (
            [(w.word, w.start, w.end) for each in sentences(s, lang, version) for w in each.words]
            for s in (text, list(text))
        )
        assert whole == streamed, text


def test_every_letter_of_another_language_is_spoken_or_reported():
    generator = random.Random(1)
    for _ in range(40):
        text = "x " + "".join(generator.choices(PIECES, k=60))
        read = sentences(text, "fr", format="text")
        spans = [span for each in read for span in (*each.words, *each.skipped)]
        covered = {at for span in spans for at in range(span.start, span.end)}
        assert covered >= {at for at, char in enumerate(text) if char.isalnum()}, text


@pytest.mark.parametrize(
    ("word", "visemes"),
    [
        ("mapa", "PP aa PP aa"),
        ("мама", "PP aa PP aa"),
        ("μαμά", "PP aa PP aa"),
        ("まも", "PP aa PP O"),
        ("바보", "PP aa PP O"),
        ("मामी", "PP aa PP I"),
    ],
)
def test_any_script_maps_to_visemes(word, visemes):
    assert [VISEMES[phone] for phone in estimate_phones(word)] == visemes.split()
