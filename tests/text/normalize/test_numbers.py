"""Counts, years, labels, fractions and codes. The readings are model-labelled."""

import pytest

from text.support import format_words, parse_cases, read_text

COUNTS = r"""
0 and 13000 => zero and thirteen thousand
7,000,015 => seven million fifteen
12,34,567 => one million two hundred thirty four thousand five hundred sixty seven
2 500 000 => two million five hundred thousand
3.000.000 => three million
1,2,3 => one two three
0.080 or .5 => zero point zero eight zero or point five
-4.5, −2, +7 and ±1 => minus four point five minus two plus seven and plus or minus one
1850 soldiers => one thousand eight hundred fifty soldiers
about 1320 new jobs => about one thousand three hundred twenty new jobs
it seats 1850 => it seats one thousand eight hundred fifty
2048 of them => two thousand forty eight of them
the 32nd and 1,000TH => the thirty second and one thousandth
39 M users in a 2 M solution => thirty nine million users in a two M solution
1550 M => one thousand five hundred fifty million
40k users and 3bn => forty thousand users and three billion
6.02e23 => six point zero two times ten to the power of twenty three
2^8, x² and 10⁻³ => two to the power of eight X squared and ten to the power of minus three
٤٢ => forty two
"""

YEARS = r"""
In 1984 people laughed => in nineteen eighty four people laughed
the 2016 elections => the twenty sixteen elections
2021 sales => twenty twenty one sales
since 1066 => since ten sixty six
by 1905 and 2003 => by nineteen oh five and two thousand three
from 1939-45 => from nineteen thirty nine to forty five
between 1992 and 1997 wages fell => between nineteen ninety two and nineteen ninety seven wages fell
410 A.D. and 55 BC => four ten A D and fifty five B C
the 2019/20 season => the twenty nineteen twenty season
"""

RANGES = r"""
pages 10–12 => pages ten to twelve
15 - 20 minutes => fifteen to twenty minutes
1200-1800 calories => one thousand two hundred to one thousand eight hundred calories
5%-8% => five percent to eight percent
a 50-50 split => a fifty fifty split
9 - 4 = 5 => nine minus four equals five
Step 2 - 3 eggs => step two three eggs
COVID-19 and F-16s => covid nineteen and F sixteens
"""

FRACTIONS = r"""
1/2, 3/8 and 5/16 => one half three eighths and five sixteenths
2 1/2 cups => two and a half cups
1¾ tsp => one and three quarters teaspoons
⅓ lb => one third pound
7/100ths => seven hundredths
9/1 => nine over one
open 24/7 => open twenty four seven
rated 7/10 => rated seven out of ten
41/50 tests => forty one out of fifty tests
slide 3/12 => slide three of twelve
130/85 => one thirty over eighty five
"""

CODES = r"""
007 => zero zero seven
My PIN is 7305 => my pin is seven three zero five
the ZIP code for the farm is 73301 => the zip code for the farm is seven three three zero one
a card ending in 2044 => a card ending in two zero four four
The ticket was 150 => the ticket was one hundred fifty
the code has 200 lines => the code has two hundred lines
call 911 => call nine one one
555-0142 => five five five zero one four two
1-800-555-0100 => one eight hundred five five five zero one zero zero
+44 20 7946 0123 => plus four four two zero seven nine four six zero one two three
212.555.0188 => two one two five five five zero one eight eight
room 204, flight 1549 => room two oh four flight fifteen forty nine
A380 at 1080p => A three eighty at ten eighty P
1920x1080 => nineteen twenty by ten eighty
v1.20.3 => version one point twenty point three
Python 3.9-3.12 or 2.x => python three point nine to three point twelve or two point X
10.0.0.25:80 => one zero dot zero dot zero dot two five port eight zero
commit 3fa9c01 => commit three F A nine C zero one
"""

ROMAN = r"""
Louis XVI and Elizabeth II's dogs => louis the sixteenth and elizabeth the second's dogs
Charles I was king => charles the first was king
Pope Pius X => pope pius the tenth
Act IV, scene ii => act four scene two
Super Bowl XLII and Rocky III => super bowl forty two and rocky three
WWII => world war two
MCMLXXXIV => nineteen eighty four
V. Results => five results
V. => V
X. => X
I told Mary I would => i told mary i would
After the war I left => after the war i left
For the most part I agree => for the most part i agree
an IV drip, a CD, size XL => an I V drip a C D size X L
Malcolm X, vitamin C => malcolm X vitamin C
DID I MIX IT => did i mix it
"""


@pytest.mark.parametrize(
    ("text", "expected"), parse_cases(COUNTS + YEARS + RANGES + FRACTIONS + CODES + ROMAN)
)
def test_normalizes_to_expected_words(text, expected):
    assert format_words(read_text(text)) == expected
