import random

import pytest

from pixeltalk.errors import InputError, LimitError
from pixeltalk.text.english.pronounce.arpabet import PHONES
from pixeltalk.text.pronounce import Lexicon

SIOBHAN = "SH IH0 V AO1 N"


def find_entries(source, text):
    return [
        (text[start:end], [(word, " ".join(phones)) for word, phones in words])
        for start, end, words in Lexicon.parse(source).finditer(text)
    ]


def find_spellings(source, text):
    return [written for written, _ in find_entries(source, text)]


@pytest.mark.parametrize(
    "reading", ["shiv-AWN", SIOBHAN, f"/{SIOBHAN}/", SIOBHAN.lower(), "SH IH V AO1 N"]
)
def test_a_respelled_word_keeps_its_name(reading):
    assert find_entries(f"Siobhan = {reading}", "Hi, Siobhan!") == [
        ("Siobhan", [("siobhan", SIOBHAN)])
    ]


@pytest.mark.parametrize(
    ("line", "text", "words"),
    [
        ("SQL = sequel", "SQL", [("sequel", "S IY1 K W AH0 L")]),
        ("C# = see sharp", "C#", [("see", "S IY1"), ("sharp", "SH AA1 R P")]),
        ("AWS = A W", "AWS", [("a", "EY1"), ("w", "D AH1 B AH0 L Y UW0")]),
        ("GIF = jiff", "GIF", [("gif", "JH IH1 F")]),
        (".NET = dot /N EH1 T/", ".NET", [("dot", "D AA1 T"), (".net", "N EH1 T")]),
        ("La Jolla = LAH HOY-uh", "La\n Jolla", [("la", "L AA1"), ("jolla", "HH OY1 AH0")]),
        ('"#1" = top  # the best', "#1", [("top", "T AA1 P")]),
        ("“C++” = see", "C++", [("see", "S IY1")]),
        ('"a=b" = same', "a=b", [("same", "S EY1 M")]),
        ("東京 = TOH-kyoh", "東京", [("東京", "T OW1 K Y OW0")]),
        ("🙂 = smile", "🙂", [("smile", "S M AY1 L")]),
        ("Zoë = ZOH", "Zoe\u0308", [("zoë", "Z OW1")]),
        ("O'Shea = oh-SHAY", "O’Shea", [("o'shea", "OW0 SH EY1")]),
        ("Siobhan = shiv-AWN", "Siobhan’s", [("siobhan's", f"{SIOBHAN} Z")]),
        ("Siobhan = shiv-AWN", "Siobhan'll", [("siobhan'll", f"{SIOBHAN} AH0 L")]),
        ("GIF = JIF", "GIFs", [("gifs", "JH IH1 F S")]),
    ],
)
def test_entry_matches_with_expected_phones(line, text, words):
    assert find_entries(line, f"so {text} then") == [(text, words)]


def test_only_whole_words_match_and_the_longest_wins():
    source = "C = SEE\nC++ = see plus plus\nNew = NYOO\nNew York = noo-YORK\ndon = DOHN\ns = ESS"
    text = "C++ Cat ABC C, New Yorker New York news don't it's"
    assert find_spellings(source, text) == ["C++", "C", "New", "New York"]


def test_case_is_ignored_except_for_common_words():
    assert find_spellings("SQL = sequel", "sql Sql SQL") == ["sql", "Sql", "SQL"]
    assert find_spellings("tomato = tuh-MAH-toh", "Tomato TOMATO") == ["Tomato", "TOMATO"]
    assert find_spellings("US = U S\nNice = NEES", "us Us US nice Nice") == ["US", "Nice"]


def test_the_exact_case_wins_and_then_the_later_line():
    source = "job = JOB\nJob = JAYB\nJob = JOHB"
    assert [words[0][1] for _, words in find_entries(source, "job Job")] == ["JH AA1 B", "JH OW1 B"]
    assert len(Lexicon.parse(source)) == 2


def test_comments_blank_lines_and_any_line_end():
    source = "\ufeff# names = people\r\n\r\n  one=WUN # = 1\rthe two\t=\tTOO\n"
    assert find_spellings(source, "one the two") == ["one", "the two"]
    assert Lexicon.parse(source).max_entry_length == 7


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Siobhan shiv-AWN", "no '='"),
        ("= shiv-AWN", "word is empty"),
        ("Siobhan =", "reading is empty"),
        ("Siobhan = # later", "reading is empty"),
        ("a = b = c", "more than one '='"),
        ("x = SH QQ1 N", "'QQ1' is not an ARPAbet phone"),
        ("x = SH AO3 N", "'AO3' is not an ARPAbet phone"),
        ("x = /SH AO1", "slash is not closed"),
        ("x = shv-AWN", "'shv' has no vowel"),
        ("x = shiv--AWN", "empty syllable"),
        ("x = shəvawn", "needs hyphens"),
        ("x = route 66", "numbers as words"),
        ("x = ʃɪvɔːn", "'ʃ' cannot stand"),
    ],
)
def test_errors_name_the_line_and_the_cause(line, cause):
    with pytest.raises(InputError, match=f"^lexicon line 3: .*{cause}"):
        Lexicon.parse(f"# names\nSQL = sequel\n{line}")


def test_errors_in_a_mapping_name_the_entry():
    with pytest.raises(InputError, match=r"entry 'SQL': .* must both be text"):
        Lexicon({"SQL": 3})


@pytest.mark.parametrize("line", ["x" * 201 + " = ex", "x = " + "ex " * 400], ids=len)
def test_overlong_entries_are_rejected(line):
    with pytest.raises(LimitError, match="line 1"):
        Lexicon.parse(line)


def test_random_line_parses_or_raises_a_one_line_error():
    rng = random.Random(4)
    pieces = [*"aeEyxSH1-/'\"#=. \tə\u0301é你", "AH0", "ee", "KOO"]
    entries = 0
    for _ in range(1500):
        left, right = ("".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in "ab")
        try:
            lexicon = Lexicon.parse(f"{left}={right}")
        except InputError as error:
            assert str(error).startswith("lexicon line 1: ") and "\n" not in str(error)
            continue
        text, offset = f"{left} {right} {left}", 0
        for start, end, words in lexicon.finditer(text):
            assert offset <= start < end <= len(text)
            assert words and all(
                name and phones and {*phones} <= {*PHONES} for name, phones in words
            )
            offset, entries = end, entries + 1
    assert entries > 200
