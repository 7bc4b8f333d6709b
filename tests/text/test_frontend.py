import random
import re
from itertools import islice, pairwise

import pytest

from pixeltalk.text.english.frontend import EnglishFrontend
from pixeltalk.text.events import Break, Mark, Run, Style
from pixeltalk.text.pronounce import Pronouncer
from text.support import (
    format_sentences,
    format_words,
    get_words,
    read_events,
    read_text,
    split_runs,
)

FRAGMENTS = [
    *"""the cat And I A a It Then may May Jan Sat Dr St Mr No no etc e.g U.S p.m am vs IV II x Henry
    chapter USB IT DO NOT CPUs getName don't 's 0 1 2 05 12 30 100 555 1984 1,000 3.14 1st 1/2 ½
    $ € million k km in s m ft % ° ² www .com http:// é e\u0301 ß ﬁ α Ω мир 你好 🎉 \u200b \xad
    9:05 Wham! Bar ... [1] 1. 2. a) b)""".split(),
    *" " * 30,
    *". . . , , ! ? : ; - - – — / ' \" ( ) [ ] @ # & + = * _ < > ^ ~ • \\".split(),
    *[". ", ", ", "\n", "-\n", "\r\n", "\t"],
]
LEXICON = {"Wham! Bar": "candy", "km": "clicks"}


def generate_fragment_text(rng):
    return "".join(rng.choices(FRAGMENTS, k=rng.choice([3, 5, 10, 10, 20, 30, 30, 400])))


def generate_unicode_text(rng):
    limits = rng.choices([0x80, 0x400, 0x3400, 0x10000, 0x20000, 0x110000], k=rng.randint(0, 40))
    return "".join(chr(rng.randrange(limit)) for limit in limits)


def get_spans(sentences):
    words = [(word.word, word.start, word.end, word.letter) for word in get_words(sentences)]
    return words, [text for sentence in sentences for text in sentence.skipped]


@pytest.mark.parametrize("generate_text", [generate_fragment_text, generate_unicode_text])
def test_random_text_yields_pronounced_words_in_order(generate_text):
    rng = random.Random(1)
    for _ in range(300):
        text = generate_text(rng)
        sentences = read_text(text)
        words = get_words(sentences)
        for word in words:
            assert re.fullmatch("[a-z]+('[a-z]+)*", word.word) and word.phones, text
            assert 0 <= word.start < word.end <= len(text), text
            assert word.punctuation in ("", *".,?!;:"), text
        assert all(a.start <= b.start and a.end <= b.end for a, b in pairwise(words)), text
        assert all(0 <= start < end <= len(text) for _, start, end in get_spans(sentences)[1]), text


def test_no_letter_or_digit_is_lost():
    rng = random.Random(2)
    for _ in range(300):
        text = generate_fragment_text(rng).replace("[1]", "")
        words, skipped = get_spans(read_text(text))
        covered = {index for _, start, end, *_ in words + skipped for index in range(start, end)}
        silent = [*re.finditer(r"\[\d+\]|<3|[:;]-?[DPp]|\(s\)|'s|²", text)]
        covered.update(index for match in silent for index in range(*match.span()))
        assert [c for index, c in enumerate(text) if c.isalnum() and index not in covered] == [], (
            text
        )


@pytest.mark.parametrize("lexicon", [None, LEXICON])
def test_output_is_independent_of_chunking(lexicon):
    rng = random.Random(3)
    for _ in range(120):
        text = generate_fragment_text(rng)
        whole = read_text(text, lexicon)
        offsets = [index for index in range(len(text)) if rng.random() < 0.3]
        assert read_events(split_runs(text, offsets), lexicon) == whole, text
        flushed = read_events(split_runs(text, range(len(text))), lexicon, flush=True)
        assert get_spans(flushed) == get_spans(whole), text


def test_word_offsets_map_to_the_source():
    text = "Pay $5 to Dr. Zoe\u0308 for 3 kg, li\xadbrary USB"
    assert [(word.word, text[word.start : word.end]) for word in get_words(read_text(text))] == [
        ("pay", "Pay"),
        ("five", "$5"),
        ("dollars", "$5"),
        ("to", "to"),
        ("doctor", "Dr"),
        ("zoe", "Zoe\u0308"),
        ("for", "for"),
        ("three", "3"),
        ("kilograms", "kg"),
        ("library", "li\xadbrary"),
        *[(letter, "USB") for letter in "usb"],
    ]


def test_substitution_maps_to_its_whole_span():
    words = get_words(read_events([Run("world wide", 4, 7), Run(" web", 7, 11)]))
    assert [(word.start, word.end) for word in words] == [(4, 7), (4, 7), (8, 11)]


def test_the_written_form_keeps_capitals_and_accents():
    assert [word.written for word in get_words(read_text("Polish résumé 5"))] == [
        "Polish",
        "résumé",
        "",
    ]


def test_invisible_characters_do_not_break_words():
    assert (
        format_words(read_text("\ufeffwon\u200bder\u2060ful li\xad\nbrary")) == "wonderful library"
    )


def test_other_scripts_are_reported_and_the_rest_is_read():
    first, second = read_text("He said Привет, мир to us. 你好。")
    assert format_words([first]) == "he said to us"
    assert first.skipped == (("Привет, мир", 8, 19),)
    assert (second.words, second.skipped) == ((), (("你好", 27, 29),))


def test_flush_yields_only_complete_clauses():
    frontend = EnglishFrontend(Pronouncer())
    assert not [*frontend.feed(Run("Well, it is 3.", 0, 14))]
    assert format_sentences(frontend.flush()) == ["well,"]
    assert not [*frontend.flush(), *frontend.feed(Run("14! ", 14, 18))]
    assert format_sentences(frontend.flush()) == ["it is three point one four!"]
    assert not [*frontend.close()]


def test_a_flush_does_not_change_a_homograph():
    text = "She had, of course, read it, and she will, no doubt, record it."
    flushed = read_events(split_runs(text, range(len(text))), flush=True)
    assert len(flushed) > 1
    assert get_words(flushed) == get_words(read_text(text))


@pytest.mark.parametrize("unit", ["word ", "a", "7", "a, ", "мир ", "a.", "$1-"])
def test_long_input_streams_in_bounded_chunks(unit):
    text = unit * (1_000_000 // len(unit))
    for sentence in islice(EnglishFrontend(Pronouncer()).feed(Run(text, 0, len(text))), 3):
        assert 0 < len(sentence.words) + len(sentence.skipped) < 1000
        assert max(item.end for item in sentence.words + sentence.skipped) < 2000


def test_breaks_pause_inside_a_sentence_or_end_it():
    events = [Break(0.1), Run("one", 0, 3), Break(0.2, False), Run("two", 9, 12), Break(0.3)]
    opening, sentence = read_events(events)
    assert (opening.words, opening.pause) == ((), 0.1)
    assert [(w.word, w.pause, w.punctuation) for w in sentence.words] == [
        ("one", 0.2, ""),
        ("two", 0.0, "."),
    ]
    assert sentence.pause == 0.3


def test_marks_keep_their_position():
    a, b, c, d = (Mark(name, 0) for name in "abcd")
    events = [a, Run("Go ", 0, 3), b, Run("on.", 3, 6), c, Run(" Stop", 6, 11), d]
    first, second = read_events(events)
    assert [word.marks for word in first.words] == [(a,), (b,)]
    assert (first.marks, second.words[0].marks, second.marks) == ((c,), (), (d,))


def test_mark_before_break_precedes_the_pause():
    mark = Mark("m", 2)
    first, _ = read_events([Run("go", 0, 2), mark, Break(1.0, False), Run("on", 2, 4)])
    assert (first.marks, first.pause) == ((mark,), 1.0)


def test_run_style_and_phones_propagate_to_words():
    loud, phones = Style(volume=2.0), ("T", "AH0", "M", "AA1", "T", "OW2")
    events = [Run("A ", 0, 2), Run("big ", 2, 6, loud), Run("Tomato", 6, 12, phones=phones)]
    _, big, tomato = get_words(read_events(events))
    assert (big.style, tomato.style) == (loud, Style())
    assert (tomato.word, tomato.phones, tomato.start, tomato.end) == ("tomato", phones, 6, 12)


def test_lexicon_takes_precedence_over_rules():
    assert (
        format_words(read_text("Run 5 km to Dr. Wham! Bar", LEXICON))
        == "run five clicks to doctor candy"
    )
