import pytest

from pixeltalk.text.events import Run
from text.support import format_words, read_events


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("characters", "Nasa", "N A S A"),
        ("spell-out", "a1-b!", "A one dash B exclamation mark"),
        ("digits", "1984", "one nine eight four"),
        ("number_digit", "1984", "one nine eight four"),
        ("cardinal", "1984", "one thousand nine hundred eighty four"),
        ("cardinal", "XIV", "fourteen"),
        ("number", "-007.5", "minus seven point five"),
        ("number:ordinal", "3", "third"),
        ("ordinal", "22", "twenty second"),
        ("date:dmy", "01/02/2003", "the first of february two thousand three"),
        ("date:mdy", "01/02/2003", "january second two thousand three"),
        ("date:yyyymmdd", "19990704", "july fourth nineteen ninety nine"),
        ("date:ym", "2020-05", "may twenty twenty"),
        ("date:d", "9", "ninth"),
        ("date", "1215", "twelve fifteen"),
        ("date", "2020-05-06", "may sixth twenty twenty"),
        ("date:mdy", "next week", "next week"),
        ("time:hms12", "2:30pm", "two thirty P M"),
        ("time", "1405", "fourteen oh five"),
        ("time", "1'21\"", "one minute and twenty one seconds"),
        ("telephone", "2125550123", "two one two five five five zero one two three"),
        ("telephone", "1-800-CAB", "one eight hundred two two two"),
        ("fraction", "3+1/2", "three and a half"),
        ("fraction", "9/11", "nine elevenths"),
        ("unit", "10 foot", "ten feet"),
        ("unit", "2 in", "two inches"),
        ("currency", "$4.10", "four dollars and ten cents"),
        ("currency:en-US", "EUR 3", "three euros"),
        ("unheard-of", "12 kg", "twelve kilograms"),
    ],
)
def test_interpret_as_selects_the_reading(kind, text, expected):
    whole = read_events([Run(text, 0, len(text), say_as=kind)])
    assert format_words(whole) == expected
    pieces = [Run(char, index, index + 1, say_as=kind) for index, char in enumerate(text)]
    assert read_events(pieces, flush=True) == whole


def test_adjacent_runs_are_not_merged():
    events = [Run("1", 10, 11, say_as="cardinal"), Run("2", 30, 31, say_as="cardinal")]
    assert format_words(read_events(events)) == "one two"


def test_long_run_is_read_completely():
    sentences = read_events([Run("7" * 1234, 0, 1234, say_as="digits")])
    assert format_words(sentences).split() == ["seven"] * 1234
    assert len(sentences) > 1


def test_other_scripts_are_reported():
    (sentence,) = read_events([Run("да", 5, 7, say_as="characters")])
    assert sentence.skipped == (("да", 5, 7),)
