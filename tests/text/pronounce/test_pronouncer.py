from pixeltalk.text.pronounce import Lexicon, Pronouncer
from pixeltalk.text.words import Word


def test_without_weak_forms_words_are_as_cmudict_lists_them(pronounce_text):
    assert pronounce_text("I was at the end of it") == (
        "AY1 | W AA1 Z | AE1 T | DH AH0 | EH1 N D | AH1 V | IH1 T"
    )


def test_weak_forms_stop_at_the_end_of_each_clause(pronounce_text):
    assert pronounce_text("Yes it was, it was the end", weak_forms=True) == (
        "Y EH1 S | IH0 T | W AA1 Z | IH0 T | W AH0 Z | DH IY0 | EH1 N D"
    )


def test_letters_and_their_plurals():
    words = [Word(word, 0, 1, letter=True) for word in ("a", "i", "u's", "x's", "f's", "w")]
    Pronouncer().pronounce(words)
    assert [" ".join(word.phones) for word in words] == [
        "EY1",
        "AY1",
        "Y UW1 Z",
        "EH1 K S IH0 Z",
        "EH1 F S",
        "D AH1 B AH0 L Y UW0",
    ]


def test_existing_phones_are_preserved():
    words = [Word("the", 0, 3, ("DH", "IY1")), Word("best", 4, 8)]
    Pronouncer().pronounce(words)
    assert words[0].phones == ("DH", "IY1")


def test_lexicon_applies_to_generated_words_but_not_to_letters():
    words = [Word("zero", 0, 1), Word("x", 1, 2, letter=True)]
    Pronouncer(Lexicon({"zero": "ZAY-roh", "X": "twitter"})).pronounce(words)
    assert [" ".join(word.phones) for word in words] == ["Z EY1 R OW0", "EH1 K S"]


def test_is_known_accepts_only_listed_words_and_inflections():
    is_known = Pronouncer().is_known
    assert all(map(is_known, ["Hello", "NASA", "chatbots", "Celia’s", "flavoured", "naïve"]))
    assert not any(map(is_known, ["", "zorblax", "gpu", "helloworld", "a" * 10_000, "你好"]))


def test_is_common_rejects_names_and_acronyms():
    is_common = Pronouncer().is_common
    assert all(map(is_common, ["us", "STOP", "don't", "polish", "I"]))
    assert not any(map(is_common, ["usa", "fbi", "london", "zorblax"]))
