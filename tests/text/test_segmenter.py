import pytest

from pixeltalk.text.segmenter import MAX_CLAUSE_LENGTH
from text.support import format_sentences, read_text


@pytest.mark.parametrize(
    "marked",
    [
        "It rained. |We left! |Did you?! |Yes.",
        "it rained. |we left.",
        "It costs $3.50. |Pay at 4 p.m. on Friday.",
        "Mr. and Mrs. Dale met Dr. Who and Gen. Lee.",
        "Ask the Dr. |He knows.",
        "She read J. R. R. Tolkien and Ursula K. Le Guin.",
        "We chose plan B. |Nobody minded.",
        "He joined the U.S. Navy. |He left the U.S. |Then he wrote.",
        "Bring pens, ink, etc. and paper. |Bring tea, etc. |Lunch is free.",
        "It opens at 9 a.m. Monday. |It shuts at 5 p.m. |Staff leave then.",
        "Turn onto Elm St. |Park by St. Mark's.",
        "It weighs 5 lbs. and is 3 in. long. |See p. 4 and Fig. 2.",
        "Acme Inc. shares fell. |Blame Acme Inc. |They knew.",
        "We met at 4 pm. |12 came. |He is 5 ft. 3 in. tall.",
        "No. |Go to No. 10.",
        '"Why?" she asked. |"Because." |He left.',
        "He came (it was late.) and sat down.",
        "Well... maybe. |I thought... I hoped... |Never mind.",
        "See example.com. |Mail Jo.Day@example.com. |Open notes.txt. |Done.",
        "It ended.|Then it began.",
        "It is true.[3] |Many agree.",
        "1) Mix the eggs |2) Add the milk |3) Bake",
        "• Eggs • |Milk",
        "We had apples, 5. |Pears too.",
    ],
)
def test_sentence_boundaries_match_the_markers(marked):
    parts = marked.split("|")
    text = "".join(parts)
    starts = [len("".join(parts[:count])) for count in range(len(parts))]
    actual_starts = [sentence.words[0].start for sentence in read_text(text)]
    assert len(actual_starts) == len(starts)
    for start, word in zip(starts, actual_starts, strict=True):
        assert start <= word and not text[start:word].strip('"• ')


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The dog—wet—ran", ["the dog, wet, ran."]),
        ("Yes -- no - maybe", ["yes, no, maybe."]),
        ("a well-known man", ["a well known man."]),
        ("Tea (hot) is good", ["tea, hot, is good."]),
        ("Use f(x) here", ["use f x here."]),
        ("Well…… so; this: that", ["well, so; this: that."]),
        ("What?!?! No!!!", ["what?", "no!"]),
        ("Mr. Li, Jr., left", ["mister li, junior, left."]),
        ("(415) 555-0100 rang", ["four one five, five five five, zero one zero zero rang."]),
    ],
)
def test_punctuation_is_normalized(text, expected):
    assert format_sentences(read_text(text)) == expected


def test_overlong_clause_is_split_before_a_conjunction():
    sentences = read_text("we paid $5 million for 12 kg and " * 100)
    assert len(sentences) > 3300 / MAX_CLAUSE_LENGTH
    assert {sentence.words[0].word for sentence in sentences[1:]} == {"and"}
    assert {sentence.words[-1].punctuation for sentence in sentences[:-1]} == {""}


def test_lexicon_entry_is_never_split():
    lexicon = {"Wham! Bar": "candy", "dept.x.": "unit"}
    assert format_sentences(read_text("A Wham! Bar is sweet. Eat.", lexicon)) == [
        "a candy is sweet.",
        "eat.",
    ]
