"""Conventions of particular genres, each with similar text that must keep its ordinary reading."""

import pytest

from text.support import (
    format_sentences,
    format_words,
    parse_cases,
    read_events,
    read_text,
    split_runs,
)

DIALOGUE = """
B-b-but I c-can't, H-Harry => but i can't harry
"Th-thanks," she said. I-I know. => thanks she said i know
an S-shaped, R-rated t-test on D-Day => an S shaped R rated T test on D day
re-read the so-so co-content => re read the so so co content
Hrmph. Mm, yes. Mmmmm! Tch, no. => hrmph mm yes mmm tch no
Mm-hmm, 5 mm at 9 mph => mm hmm five millimeters at nine miles per hour
"""

AMOUNTS = """
four €50 gift cards => four fifty euro gift cards
paid in $100 bills => paid in one hundred dollar bills
$20 buys lunch => twenty dollars buys lunch
I owe her $30 rent => i owe her thirty dollars rent
her $30 haircut => her thirty dollar haircut
six 12 oz steaks and one 2 kg bag => six twelve ounce steaks and one two kilogram bag
add 400g tomatoes => add four hundred grams tomatoes
2 x 500g packs => two times five hundred gram packs
a 2 x 4 m rug => a two by four meters rug
1 T. olive oil, 2 t salt => one tablespoon olive oil two teaspoons salt
3 c flour and 2 pts of cream => three cups flour and two pints of cream
1/2 c. sugar => one half cup sugar
12 pt type => twelve points type
won 400m races => won four hundred meter races
has 5m users => has five million users
"""

KEYS = """
Ctrl+Alt+Del or Cmd-Shift-4 => control alt delete or command shift four
Ctrl + A selects all => control A selects all
Press Esc. Click PgDn, then Alt+F4. => press escape click page down then alt F four
hit Del to erase => hit delete to erase
a win-win for Del and alt-rock => a win win for del and alt rock
"""

REFERENCES = """
Ng, J. P. (1999) on p. 4 => ng J P nineteen ninety nine on page four
chapters IV–VI and pp. ix-xii => chapters four to six and pages nine to twelve
a phase I/II trial => a phase one two trial
types I, II and IV differ => types one two and four differ
an I-V curve => an i V curve
in stage I cancer => in stage one cancer
the book I read and the part I like => the book i read and the part i like
either (i) stay or (vi) go => either one stay or six go
f(i) and g(x) => F i and G X
See 1 Cor. 13:4-7. => see first corinthians thirteen four to seven
Ps. 119:105 => psalm one hundred nineteen one hundred five
Rom 8:28 and Gen. 1:1 => romans eight twenty eight and genesis one one
call Dan 6:30 => call dan six thirty
the 9th Cir. and 12 Oak Cir. => the ninth circuit and twelve oak circle
Ada (b. 1815, d. 1852) => ada born eighteen fifteen died eighteen fifty two
est. 20 minutes, est. 1920 => estimated twenty minutes established nineteen twenty
the k-th and jth rows => the kth and jth rows
"""

SPORTS = """
They improved to 10-0. => they improved to ten and oh
Sales fell to 3-4 percent. => sales fell to three to four percent
Prices are 10-20. => prices are ten to twenty
The Jets fell to 2-5. => the jets fell to two and five
a 12-4 record => a twelve and four record
They won 3-1 at home. => they won three to one at home
The kids are 9-12 years old. => the kids are nine to twelve years old
on 7-12 FG, 3-5 from the line => on seven for twelve field goals three for five from the line
a 4-6 FT fence => a four to six feet fence
India reached 250/3. => india reached two hundred fifty for three
figures of 5/32 => figures of five for thirty two
"""

ADDRESSES = """
in Erie, Pa. last week => in erie pennsylvania last week
He left Mesa, Ariz. => he left mesa arizona
Sorry, Miss. => sorry miss
Cole (R-TX) and Lee, D-N.Y., spoke => cole republican of texas and lee democrat of new york spoke
Troy, N.Y. 12180 => troy new york one two one eight zero
Salem, Ore. 97301 => salem oregon nine seven three zero one
see https://www.example.org/2024/05/a-long-title?id=7 today => see example dot org today
example.com/watch?v=dQw4 => example dot com
example.com/help => example dot com slash help
"""

CODES = """
key 7eg4 or 9mg31 => key seven E G four or nine M G thirty one
Qwen2.5-7B and gemma-2-9b => qwen two point five seven B and gemma two nine B
mid-1914-1918 => mid nineteen fourteen to nineteen eighteen
2020-01-05T23:10:00-05:00 => january fifth twenty twenty at twenty three ten U T C minus five
UTC+05:30 => U T C plus five thirty
9:00-11:00 => nine o'clock to eleven o'clock
at 1:50,000 or 1:1,250 => at one to fifty thousand or one to one thousand two hundred fifty
Office 365 on a Nokia 3310 => office three sixty five on a nokia thirty three ten
Fe³⁺ and Mg²⁺ => F E three plus and M G two plus
call fmt.Println or context.Context here => call F M T dot println or context dot context here
"""

CASES = parse_cases(DIALOGUE + AMOUNTS + KEYS + REFERENCES + SPORTS + ADDRESSES + CODES)


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_reading_is_expected_for_any_chunking(text, expected):
    sentences = read_text(text)
    assert format_words(sentences) == expected
    assert read_events(split_runs(text, range(1, len(text)))) == sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Prices rose.Shoppers left.", ["prices rose.", "shoppers left."]),
        ("Hmph. Go away.", ["hmph.", "go away."]),
        ("We saw Paris.Maria stayed.", ["we saw paris.", "maria stayed."]),
        ("I met Matt. 5 others came.", ["i met matt.", "five others came."]),
        ("It is in Erie, Pa. Cars stop.", ["it is in erie, pennsylvania.", "cars stop."]),
    ],
)
def test_sentence_boundaries(text, expected):
    assert format_sentences(read_text(text)) == expected


def test_path_of_a_long_url_is_reported():
    (sentence,) = read_text("See https://example.org/reports/2024/summary.html now.")
    assert [skipped.text for skipped in sentence.skipped] == ["/reports/2024/summary.html"]
