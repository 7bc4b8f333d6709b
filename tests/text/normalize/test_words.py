"""Abbreviations, capitals, addresses, signs and Unicode. The readings are model-labelled."""

import pytest

from text.support import format_words, parse_cases, read_text

ABBREVIATIONS = r"""
Dr. Ames of Oak Dr. => doctor ames of oak drive
Visit St. Louis => visit saint louis
On Monday Dr. Lee came => on monday doctor lee came
Gen. Hale, Prof Wu, Mt. Hood => general hale professor wu mount hood
Gen Z => gen Z
No. 7, vol. 2, pp. 3-4 => number seven volume two pages three to four
I said no. 7 left => i said no seven left
I ate a fig. 3 remain => i ate a fig three remain
Roe v. Wade, us vs. them => roe versus wade us versus them
i.e. tea w/ milk and/or honey => that is tea with milk and or honey
Ford & Co. and King Jr.'s => ford and company and king junior's
221B Baker St, Apt. 4 => two twenty one B baker street apartment four
40 W 3rd Ave NE => forty west third avenue northeast
Austin, TX 78701 => austin texas seven eight seven zero one
Ann, OR Bob => ann or bob
"""

CAPITALS = r"""
the FBI, the EU and UNESCO => the F B I the E U and unesco
a U.S. Ph.D. => a U S P H D
URLs, the CEO's PINs => U R L's the C E O's pins
Ps and Qs => P's and Q's
AT&T and Q&A => A T and T and Q and A
the WHO and the IT desk => the W H O and the I T desk
TELL US WHO DID IT => tell us who did it
THE US NAVY => the U S navy
IT was a dark night => it was a dark night
DON'T CALL THE FBI => don't call the F B I
It is SO hot, WOW => it is so hot wow
Plan A is a plan => plan A is a plan
A dog got an A => a dog got an A
getUserName parseHTTPBody => get user name parse H T T P body
max_line_length => max line length
getElementById userIds base_uri => get element by I D user I D's base U R I
isOk byId => is ok by I D
the user id of a gpu in utc => the user I D of a G P U in U T C
the id and the ego on Io => the id and the ego on io
YouTube, McDonald, OpenAI => youtube mcdonald open A I
H2O, CO₂ and mp3 => H two O C O two and M P three
hmm, sooo good => hmm so good
"""

ADDRESSES = r"""
jo.lee_7@mail.co.uk => J O dot lee underscore seven at mail dot co dot U K
http://example.org/a-b/ => H T T P colon slash slash example dot org slash A dash B
www.example.com's page => W W W dot example dot com's page
notes.txt and Node.js => notes dot T X T and node dot J S
/usr/bin/env => slash user slash bin slash env
C:\Games => C colon backslash games
"""

SIGNS = r"""
2 + 2 = 4 => two plus two equals four
6 × 7 ÷ 2 ≠ 3 => six times seven divided by two does not equal three
x < 5, ~10 => X less than five about ten
#1 #travel @sam => number one hashtag travel at sam
C++ and C# => C plus plus and C sharp
© 2020 Acme™ => copyright twenty twenty acme
π and α => pi and alpha
the file(s) => the files
It is so.[12] Next => it is so next
well done 🎉👍🏽 :) ✨ => well done
*** _so_ ~~~ `it` | ==== => so it
up =-=-=-= and +-+-+ down => up and down
"""

UNICODE = r"""
café, Zoë, Straße, Łódź => cafe zoe strasse lodz
ﬁne Ｗｉｄｅ 𝐛𝐨𝐥𝐝 => fine wide bold
it’s rock ’n’ roll, ’tis => it's rock and roll tis
"""

LINE_ENDS = r"""
inter-\nnational => international
snarkle-\nwump => snarklewump
well-\nknown => well known
long-\nterm => long term
high-\nlight => highlight
infor- \nmation => information
forty-\nfive => forty five
son-in-\nlaw => son in law
pre-\nand post-war => pre and post war
Anglo-\nSaxon => anglo saxon
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    parse_cases(ABBREVIATIONS + CAPITALS + ADDRESSES + SIGNS + UNICODE + LINE_ENDS),
)
def test_normalizes_to_expected_words(text, expected):
    assert format_words(read_text(text)) == expected
