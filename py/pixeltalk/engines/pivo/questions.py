"""Which questions rise. A small model cannot tell, so ours takes "?" to mean a rise."""

import re
from collections.abc import Sequence

from pixeltalk.engines.pivo.phrases import SPACE

# What, where, when, why, which, who, whom and how: alone, or with 's, 'd, 'll, 're or -ever.
_WH_WORD = r"(W (AH T|EH R|EH N|AY|IH CH)|HH (UW( M)?|AW))( [SZD]|( AH)? [LD]| ER|( EH)? V ER)?"
# One of these may come before it: and, but, or, so, then, now, well, and common prepositions.
_LEADING_WORD = (
    r"A[EH] N D|B AH T|AO R|ER|S OW|DH EH N|N AW|W EH L"
    r"|IH N|A[EH] T|AA N|B AY|T (UW|AH)|F (AO R|ER)|F R AH M|W IH (DH|TH)|AH V|S IH N S"
)
_WH_QUESTION = rf"(^|[,;:] {SPACE} )(({_LEADING_WORD}) {SPACE} )?{_WH_WORD} ({SPACE}|[,?])"


def resolve_question_mark(tokens: Sequence[str]) -> list[str]:
    """A question gets a full stop if one of its clauses opens with a question word."""
    result = list(tokens)
    if result[-2] == "?" and re.search(_WH_QUESTION, " ".join(t.rstrip("012") for t in tokens[1:])):
        result[-2] = "."
    return result
