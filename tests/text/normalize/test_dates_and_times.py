"""The readings are model-labelled."""

import pytest

from text.support import format_words, parse_cases, read_text

DATES = r"""
3/14/2015 => march fourteenth twenty fifteen
14/3/2015 => the fourteenth of march twenty fifteen
1.2.2003 => the first of february two thousand three
2021-06-09T08:05:00Z => june ninth twenty twenty one at eight oh five U T C
due 11/5 => due november fifth
9-Feb-1998 => the ninth of february nineteen ninety eight
Tue, Sept. 3rd => tuesday september third
the 2nd of May => the second of may
July 4-6 => july fourth to sixth
Mon-Fri, Jan–Mar => monday to friday january to march
April 1900 => april nineteen hundred
the 1970s, the '90s, the 1800s => the nineteen seventies the nineties the eighteen hundreds
class of '08 => class of oh eight
we march 20 miles => we march twenty miles
in June 30 people left => in june thirty people left
Jan sat in the sun => jan sat in the sun
"""

TIMES = r"""
8:00 => eight o'clock
8:00 o'clock => eight o'clock
12:00 noon => twelve noon
6:00pm and 7 A.M. => six P M and seven A M
04:09 => four oh nine
17:45, 18:00, 00:00 => seventeen forty five eighteen hundred midnight
10.15am => ten fifteen A M
9am-5pm est => nine A M to five P M E S T
at 0600 hours => at oh six hundred hours
1:02:03 => one hour two minutes and three seconds
at 14:05:09 => at fourteen oh five and nine seconds
3:59.4 => three minutes and fifty nine point four seconds
16:9, a ratio of 1:20 => sixteen to nine a ratio of one to twenty
Luke 2:7 => luke two seven
"""


@pytest.mark.parametrize(("text", "expected"), parse_cases(DATES + TIMES))
def test_normalizes_to_expected_words(text, expected):
    assert format_words(read_text(text)) == expected
