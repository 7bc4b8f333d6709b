import textwrap

import pytest

from documents.support import get_blocks, get_pauses, read_text, script
from pixeltalk.documents import parse
from pixeltalk.errors import InputError, LimitError, OptionError

PROSE = (
    "The ferry left Port Ellen at dawn, and Mr. Grant stood at the rail with Anna while the gulls "
    "came in over the stern. He had crossed to Kintyre 12 times since the war. Nobody on board "
    "knew him, which was how he liked it, and when Captain Reid came down from the bridge to ask "
    "about the crates he only pointed to the hold and went on watching the water."
)
BOOK = f"""THE CROSSING

Contents

Chapter 1. The Ferry
Chapter 2. The Hold



CHAPTER I.
The Ferry

{textwrap.fill(PROSE, 70)}

Chapter Two: The Hold
It was dark below.

Part 2 of the plan was simple.

XIV

Epilogue

All was well.
"""


@pytest.mark.parametrize("format", ["text", None, "markdown"])
@pytest.mark.parametrize("width", range(36, 125, 7))
def test_wrapped_prose_is_one_paragraph_at_any_width(width, format):
    assert read_text(textwrap.fill(PROSE, width), format) == PROSE


@pytest.mark.parametrize("format", ["text", None])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was a cold \nnight in the town.", "It was a cold night in the town."),
        ("We sailed for\nIslay.", "We sailed for Islay."),
        ("Ask Dr.\nGrant.", "Ask Dr. Grant."),
        ("a face-to-\nface talk", "a face-to- face talk"),
        ("Packing list\nTent\nStove", "Packing list / Tent / Stove"),
        ("milk\nbrown eggs\nbread\n", "milk / brown eggs / bread"),
        ("Dear Ann,\nThanks.\nYours,\nBo", "Dear Ann, / Thanks. / Yours, / Bo"),
        (
            "Pack these:\n- 2 towels\n• 5 shirts\n* 1/2 loaf",
            "Pack these: / 2 towels / 5 shirts / 1/2 loaf",
        ),
        ("-5 degrees\n+3 tomorrow", "-5 degrees / +3 tomorrow"),
        ("1. Go\n2) 2 eggs\n(b) Stop", "1, Go / 2, 2 eggs / (b) Stop"),
        ("- a wrapped\n  item\n- another", "a wrapped item / another"),
        ("1984. It rained.", "1984. It rained."),
        ("The end.\n\n==========\n\n* * *\n\nA new day.", "The end. / A new day."),
        ("> She wrote\n> this down.\n\n>5 left", "She wrote this down. / >5 left"),
        ("+---+---+\n| a | b |\n+---+---+\n| 1 | 2 |", "a, b / 1, 2"),
        ("It \x1b[1;32mpassed\x1b[0m.", "It passed."),
        ("\ufeff  Hello.", "Hello."),
    ],
)
def test_lines(text, expected, format):
    assert read_text(text, format) == expected


def test_verse_keeps_its_lines():
    verse = [
        "The tide came in across the sand and covered every stone,",
        "The herring boats went out again and left the quay alone;",
        "And no one saw the morning come",
        "Or heard the engines groan.",
    ]
    assert get_blocks(parse("\n".join(verse), "text")) == [("line", line) for line in verse]


def test_lines_that_open_with_an_emoji_are_a_list():
    lines = ["✅ The first of the jobs was finished early on Monday morning", "✅ So was this."]
    assert read_text("\n".join(lines)) == " / ".join(lines)


def test_a_number_that_wrapping_put_first_is_no_list_marker():
    text = "When the family moved to the island in the spring he was only\n12. Then it began."
    assert read_text(text, "text") == text.replace("\n", " ")


@pytest.mark.parametrize("layout", [lambda p: p, lambda p: textwrap.fill("    " + p, 72)])
def test_paragraphs_need_no_blank_line(layout):
    document = parse("\n".join([layout(PROSE)] * 3), "text")
    assert [block.kind for block in document.blocks] == ["paragraph"] * 3


def test_the_text_format_leaves_markdown_as_written():
    text = "# Not *markup*, nor [this](that) or `these`"
    assert read_text(text, "text") == text


def test_chapters_come_from_headings_and_not_from_the_contents():
    document = parse(BOOK, "text")
    titles = ["CHAPTER I. The Ferry", "Chapter Two: The Hold", "XIV", "Epilogue"]
    assert [chapter.title for chapter in document.chapters] == titles
    assert document.chapters[0].start == BOOK.index("CHAPTER I.")
    assert document.title == "THE CROSSING"


def test_titles_that_stand_alone_divide_a_text_with_no_chapter_headings():
    document = parse("The Ferry\n\nIt left.\n\nThe Hold\n\nIt was dark.", "text")
    assert [chapter.title for chapter in document.chapters] == ["The Ferry", "The Hold"]


def test_pauses_grow_with_the_division_and_none_stands_at_either_end():
    after_heading, between_items, after_list, before_heading = get_pauses(
        parse("\n\n# One\n- a\n- b\n\nText.\n# Two\n\n")
    )
    assert 0 < between_items < after_list < after_heading < before_heading


def test_reading_starts_at_the_block_that_holds_an_offset():
    document = parse("One. Two.\n\n```\ncode\n\nmore\n```\n\nThree. Four.\n\nFive.")
    for word, expected in [
        ("Two", "One."),
        ("more", "code"),
        ("Four", "Three."),
        ("Five", "Five."),
    ]:
        events = list(document.events(document.text.index(word)))
        assert events[0].text.startswith(expected)
        assert script(events).endswith("Five.")
    assert not list(document.events(len(document.text)))


def test_the_first_events_do_not_scan_the_rest():
    class Watched(str):
        furthest = 0

        def __getitem__(self, part):
            self.furthest = max(self.furthest, part.stop)
            return super().__getitem__(part)

    for between in (" ", "\n", "\n\n"):
        text = Watched((PROSE + between) * 2000)
        assert next(parse(text).events()).text.startswith("The ferry")
        assert 0 < text.furthest < 1000


def test_bad_arguments_are_named():
    with pytest.raises(LimitError, match="20 MB"):
        parse("a" * 20_000_001)
    with pytest.raises(OptionError, match="'pdf'"):
        parse("a", "pdf")
    with pytest.raises(InputError, match="bytes"):
        parse(b"a")


def test_colour_codes_do_not_change_how_lines_join():
    lines = ["It was a fine day, and the bill for all of it came to five pounds,", "and we paid."]
    coloured = "\n".join(f"\x1b[31m{line}\x1b[0m" for line in lines)
    assert read_text(coloured) == " ".join(lines)
