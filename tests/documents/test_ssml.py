import pytest

from documents.support import read_text
from pixeltalk.documents import parse
from pixeltalk.errors import InputError, LimitError
from pixeltalk.text.events import Break, Mark, Run, Skipped, Style


def events(body):
    return list(parse(f"<speak>{body}</speak>", "ssml").events())


@pytest.mark.parametrize(
    ("ssml", "expected"),
    [
        ("<speak>A<p><s>B</s><s>C</s></p>D</speak>", "A / B / C / D"),
        ("No <emphasis>root</emphasis>", "No root"),
        ('\ufeff\n<?xml version="1.0" encoding="UTF-16"?><speak xml:lang="en">é</speak>', "é"),
        ('<!DOCTYPE speak SYSTEM "synthesis.dtd"><speak>A&nbsp;B</speak>', "A B"),
        ("<speak><![CDATA[a < b]]><!-- no --></speak>", "a < b"),
        ('<audio src="no.wav">A<desc>no</desc></audio> <x:effect>B</x:effect>', "A B"),
        ('<sub alias="sodium">Na</sub>', "sodium"),
    ],
)
def test_text(ssml, expected):
    assert read_text(ssml, "ssml") == expected


def test_offsets_are_code_points_of_the_source():
    ssml = ' <speak>😀é &amp;\r\n<mark name="m"/><sub alias="Doctor">Dr</sub> é</speak>'
    found = list(parse(ssml, "ssml").events())
    sources = [(each.text, ssml[each.start : each.end]) for each in found if isinstance(each, Run)]
    assert sources == [
        ("😀é ", "😀é "),
        ("&", "&amp;"),
        ("\n", "\r\n"),
        ("Doctor", "Dr"),
        (" é", " é"),
    ]
    assert Mark("m", ssml.index("<mark")) in found


def test_an_alias_as_long_as_its_source_still_points_at_all_of_it():
    run = events('<sub alias="a b">xyz</sub>')[0]
    assert run.text.split() == ["a", "b"]
    assert len(run.text) != run.end - run.start == 3


@pytest.mark.parametrize(
    ("attributes", "seconds"),
    [('time="250ms"', 0.25), ('time="1.5s"', 1.5), ('strength="none"', 0), ("", 0.4)],
)
def test_break(attributes, seconds):
    assert events(f"A<break {attributes}/>B")[1] == Break(seconds, ends_sentence=False)


@pytest.mark.parametrize(
    ("attributes", "style"),
    [
        ('rate="slow" pitch="high" volume="silent"', (0.75, 3, 0)),
        ('rate="150%" pitch="-2st" volume="-6dB"', (1.5, -2, 0.501)),
        ('rate="-20%" pitch="+100%" volume="+50%"', (0.8, 12, 1.5)),
        ('rate="1.2" pitch="90Hz" volume="50"', (1.2, -12, 0.5)),
        ('rate="default" pitch="-100%" volume="+999999dB"', (1, -48, 16)),
    ],
)
def test_prosody(attributes, style):
    run = events(f"<prosody {attributes}>A</prosody>")[0]
    assert run.style[:3] == pytest.approx(style, abs=0.001)


def test_styles_nest_and_end():
    found = events(
        '<voice name="ann"><prosody rate="50%">A<prosody rate="50%" pitch="+1st">B</prosody>'
        "</prosody></voice>C"
    )
    styles = [event.style for event in found if isinstance(event, Run) and event.text.strip()]
    assert styles == [Style(0.5, voice="ann"), Style(0.25, 1, voice="ann"), Style()]


def test_say_as_is_one_run():
    run = events('<say-as interpret-as="date" format="dmy">1&#47;2/2020</say-as>')[0]
    assert (run.text, run.say_as) == ("1/2/2020", "date:dmy")


# The expected phones are CMUdict's.
@pytest.mark.parametrize(
    ("alphabet", "written", "phones"),
    [
        ("ipa", "təˈmɑːˌtəʊ", "T AH0 M AA1 T OW2"),
        ("ipa", "pɪˈkɑn", "P IH0 K AA1 N"),
        ("ipa", "t͡ʃɝt͡ʃ", "CH ER1 CH"),
        ("ipa", "ˈbʌ.tn̩", "B AH1 T AH0 N"),
        ("ipa", "əbaʊt", "AH0 B AW1 T"),
        ("ipa", "'dʒɔɪnər", "JH OY1 N ER0"),
        ("x-arpabet", "S AH0 L UW1 T", "S AH0 L UW1 T"),
        ("cmu-arpabet", "w ih n d iy", "W IH1 N D IY0"),
    ],
)
def test_phoneme(alphabet, written, phones):
    run = events(f'<phoneme alphabet="{alphabet}" ph="{written}">word</phoneme>')[0]
    assert (run.text, run.phones) == ("word", tuple(phones.split()))


@pytest.mark.parametrize(
    ("ssml", "cause"),
    [
        ("<speak>\nA & B</speak>", r"&amp;.*line 2"),
        ("<speak><p>A</speak>", "mismatched tag"),
        ("<speak>A", "never closed"),
        ("<speak>&nosuch;</speak>", "&nosuch;"),
        ("<speak>\ud800</speak>", "surrogate"),
        ('<break time="soon"/>', "'soon'"),
        ('<break time="-1s"/>', "'-1s'"),
        ('<prosody rate="nan">A</prosody>', "rate 'nan'"),
        ("<sub>A</sub>", "alias"),
        ('<phoneme ph="ǃ">A</phoneme>', "IPA"),
        ('<phoneme alphabet="x-arpabet" ph="Q">A</phoneme>', "'Q'"),
        ('<phoneme alphabet="x-sampa" ph="a">A</phoneme>', "x-sampa"),
        ('<!DOCTYPE speak [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><speak>&b;</speak>', "entities"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_errors_name_their_cause(ssml, cause):
    with pytest.raises(InputError, match=cause):
        parse(ssml, "ssml")


def test_external_entities_are_never_read(tmp_path):
    (tmp_path / "a.dtd").write_text('<!ENTITY a "leaked">')
    address = (tmp_path / "a.dtd").as_uri()
    for doctype in (f'SYSTEM "{address}"', f'[<!ENTITY a SYSTEM "{address}">]'):
        with pytest.raises(InputError, match="entit"):
            parse(f"<!DOCTYPE speak {doctype}><speak>&a;</speak>", "ssml")


@pytest.mark.parametrize("ssml", ["<s>" * 1000, '<break time="61s"/>'], ids=["depth", "break"])
def test_limits(ssml):
    with pytest.raises(LimitError):
        parse(ssml, "ssml")


def test_a_pronunciation_has_a_limit():
    """Unicode's normalisation and respelling both take time in the square of its length."""
    with pytest.raises(LimitError, match="ph is longer"):
        parse(f'<phoneme ph="a{"t" * 1000}">a</phoneme>', "ssml")


@pytest.mark.parametrize(
    "attributes", ['rate="0%" pitch="0%" volume="0%"', 'rate="0" pitch="0Hz"', 'rate="-0.00%"']
)
def test_a_zero_change_keeps_the_style(attributes):
    assert events(f"<prosody {attributes}>A</prosody>")[0].style == events("A")[0].style


@pytest.mark.parametrize(
    ("ssml", "expected"),
    [
        ('Hello<mark name="m"/>world', "Hello world"),
        ('<voice name="a">Go.</voice><voice name="b">Yes</voice>good', "Go. Yes good"),
        ('room<say-as interpret-as="digits">12</say-as><lang>left</lang>', "room 12 left"),
        ('“<emphasis>Ann</emphasis>’s”<mark name="m"/>, $<prosody>5</prosody>.', "“Ann’s”, $5."),
        ("<w><emphasis>hap</emphasis>py</w><w>day</w>", "happy day"),
        ("a&amp;b<!-- c -->d<![CDATA[e]]>", "a&bde"),
    ],
)
def test_a_tag_ends_a_word(ssml, expected):
    assert read_text(ssml, "ssml") == expected


def test_audio_without_fallback_text_is_reported():
    found = events('<audio src="a.wav"/> <audio src="b.wav">B</audio>')
    assert [each.text for each in found if isinstance(each, Skipped)] == ['<audio src="a.wav"/>']
