"""The markers of ordered lists in HTML."""

from collections import Counter
from string import ascii_lowercase

from pixeltalk.documents.html.tokenizer import Tokenizer
from pixeltalk.documents.substitutions import SubstitutionTable

type Position = tuple[int, int]  # line and column

_ROMAN_DIGITS = (
    ("", "m", "mm", "mmm"),
    ("", "c", "cc", "ccc", "cd", "d", "dc", "dcc", "dccc", "cm"),
    ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"),
    ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"),
)


def format_marker(number: int, list_type: str, table: SubstitutionTable) -> str:
    """Return the text that precedes item `number` of an <ol> whose `type` is `list_type`."""
    if list_type in ("a", "A") and number > 0:
        marker = ""
        while number:
            number, index = divmod(number - 1, 26)
            marker = ascii_lowercase[index] + marker
        reading = " ".join(marker.upper())
    elif list_type in ("i", "I") and 0 < number < 4000:
        digits = zip(_ROMAN_DIGITS, f"{number:04}", strict=True)
        marker, reading = "".join(forms[int(digit)] for forms, digit in digits), str(number)
    else:
        return f"{number}. "
    return table.add(f"{marker.upper() if list_type.isupper() else marker}.", f"{reading},") + " "


def count_list_items(html: str) -> Counter[Position]:
    """Count the items of each list in `html`, by the position of the list's start tag."""
    counter = _ItemCounter()
    list(counter.feed_chunks(html))
    return counter.item_counts


class _ItemCounter(Tokenizer):
    def __init__(self) -> None:
        super().__init__()
        self.item_counts: Counter[Position] = Counter()
        self._open_lists: list[Position] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("ol", "ul", "menu"):
            self._open_lists.append(self.getpos())
        elif tag == "li" and self._open_lists and "hidden" not in dict(attrs):
            self.item_counts[self._open_lists[-1]] += 1

    def handle_endtag(self, tag: str) -> None:
        if tag in ("ol", "ul", "menu") and self._open_lists:
            self._open_lists.pop()
