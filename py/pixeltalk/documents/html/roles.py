"""The role of an HTML element in its page, from its tag, ARIA role, class and id."""

import re
from functools import lru_cache
from typing import Literal

type Role = Literal["", "article", "boilerplate", "comments", "note"]

_BOILERPLATE_TAGS = frozenset("aside dialog footer nav search".split())
_BOILERPLATE_ROLES = frozenset(
    "alertdialog banner complementary contentinfo dialog menu menubar navigation search tablist "
    "toolbar".split()
)
# These patterns match whole words of a class or id, which is lower-cased and hyphenated first.
_BOILERPLATE = (
    r"ads?|advert\w*|adsense|author-?(?:bio|box|info)|breadcrumbs?|catlinks|consent|cookies?|cta"
    r"|dfp|edit-?(?:section|link|page)|feedback|\w*footer|gdpr|hatnote|login|masthead|modal"
    r"|more-(?:from|stories|on)|most-?(?:read|popular|viewed)|nav|navbar|navbox|navigation"
    r"|newsletters?|no-?print|outbrain|pager|pagination|popular|popup|promos?|read-?(?:more|next)"
    r"|recirc\w*|recommend\w*|related\w*|(?:site|global)-?header|share\w*|sharing|sidebar|sign-?up"
    r"|skip|social\w*|sponsor\w*|subscribe|subscription|taboola|tags|toc|toolbar|trending"
    r"|robots-nocontent|ambox|jump"
)
_COMMENTS = r"comments?|commentlist|disqus|replies|respond"
_NOTE = r"(?:end|foot|rear|side|margin)-?notes?|reflist|references|fn\d+"
_NOTE_ID = r"cite_note|(?:user-content-)?fn[-:\d]"
_ARTICLE = r"(?:article|entry|post|story)-?(?:body|content|text)"
# A class that describes the state, layout or subject of a container, such as "has-sidebar".
_MODIFIER = r"(?:^|-)(?:has|with|without|no|not|is|tag|category)-(?!print)|-(?:enabled|open)$"


def get_role(tag: str, attributes: dict[str, str]) -> Role:
    if tag in ("html", "body"):
        return ""
    types = f"{attributes.get('role', '')} {attributes.get('epub:type', '')}"
    if re.search(r"\b(?:end|foot|rear)notes?\b", types):
        return "note"
    if tag == "main" or "main" in types.split():
        return "article"
    identifier = attributes.get("id", "")
    if tag == "li" and re.match(_NOTE_ID, identifier):
        return "note"
    # The id of a heading or section is usually generated from its title.
    is_section = "section" in attributes.get("class", "").split()
    if is_section or re.fullmatch(r"h\d|section|span|a|dt", tag) or len(identifier) > 30:
        identifier = ""
    role = _get_label_role(f"{attributes.get('class', '')} {attributes.get('itemprop', '')}")
    role = role or _get_label_role(identifier)
    is_landmark = tag in _BOILERPLATE_TAGS or not _BOILERPLATE_ROLES.isdisjoint(types.split())
    if is_landmark and role in ("", "article"):
        return "boilerplate"
    return role or ("article" if tag == "article" else "")


@lru_cache(maxsize=1024)
def _get_label_role(labels: str) -> Role:
    names = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", labels[:1000]).lower().split()
    text = " ".join(name for name in names if not re.search(_MODIFIER, name))
    patterns: dict[Role, str] = {
        "note": _NOTE,
        "comments": _COMMENTS,
        "boilerplate": _BOILERPLATE,
        "article": _ARTICLE,
    }
    return next(
        (role for role, words in patterns.items() if re.search(rf"\b(?:{words})\b", text)), ""
    )
