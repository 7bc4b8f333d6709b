"""Web and e-mail addresses, paths and file names."""

import re

from pixeltalk.text.english.normalize.abbreviations import ALL_KEYS
from pixeltalk.text.english.normalize.capitals import is_listed_as_letters, is_pronounceable
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.context import OPENERS
from pixeltalk.text.english.normalize.numerals import verbalize_decimal, verbalize_digits
from pixeltalk.text.english.normalize.spelling import read_letters
from pixeltalk.text.tables import parse_table, parse_word_set
from pixeltalk.text.words import Skipped

MARKS = parse_table(
    """. = dot; / = slash; \\ = backslash; : = colon; @ = at; - = dash; _ = underscore; ~ = tilde
    ? = question mark; & = and; # = hash; % = percent; + = plus; * = star
    $ = dollar"""
) | {"=": "equals"}
_FIXED_READINGS = parse_table(
    """jpg jpeg = jpeg; py = pie; edu = E D U; com = com; org = org; gov = gov; dev = dev; biz = biz
    json = json; yaml yml = yaml; toml = toml; wav = wav; gif = gif; co = co; env = env; usr = user
    etc = etcetera; lib = lib; tmp = temp; docx = doc X; gmail = gmail; exe = E X E; io = I O"""
)
_SUFFIX_WORDS = parse_word_set(
    "app bat bin blog cloud com dev doc go gov info lock log me net org zip"
)
_BODY = r"""[-\w.~:/?#@!$&'*+,;=%\\]*[\w/]"""
_URL = (
    r"(?P<scheme>(?:https?|ftp)://(?:[^/@]*@)?)?(?P<www>www\.)?"
    r"(?P<host>(?:[\w-]+\.)+(?P<domain>\w+))(?::\d+)?(?P<path>[/?#].*)"
)
_DOMAINS = parse_word_set("ai app be ca co com de dev edu gov info io ly me net org uk")
_MAX_PATH_LENGTH = 16  # characters; a URL with a longer path, or a query, is read as its host


def _read_component(clause: Clause, start: int, end: int, is_suffix: bool) -> list[Span]:
    letters = clause.text[start:end]
    key, pronouncer = letters.lower(), clause.pronouncer
    if key in _FIXED_READINGS:
        return [Span(start, end, _FIXED_READINGS[key])]
    if is_suffix and len(key) < 4:
        is_spelled = key not in _SUFFIX_WORDS and (len(key) < 3 or not pronouncer.is_common(key))
        return [Span(start, end, key.upper() if is_spelled else key)]
    if letters.islower() and len(key) < 5 and not pronouncer.is_common(key):
        is_listed = pronouncer.is_known(key)
        if len(key) < 3 or (
            is_listed_as_letters(key, pronouncer) if is_listed else not is_pronounceable(key)
        ):
            return [Span(start, end, key.upper())]
    return read_letters(clause, start, end)


def _spell_address(clause: Clause, start: int, end: int) -> list[Span]:
    spans: list[Span] = []
    for part in re.compile(r"([A-Za-z]+)|([0-9]+)|.").finditer(clause.text, start, end):
        if part[1]:
            is_last = not clause.text[part.end() : end][:1].strip("/.:?#")
            follows_dot = clause.text[part.start() - 1 : part.start()] == "."
            spans += _read_component(clause, *part.span(), follows_dot and is_last)
        elif part[2]:
            spoken = verbalize_decimal(part[2]) if len(part[2]) < 3 else verbalize_digits(part[2])
            spans.append(Span(*part.span(), spoken))
        elif part[0] != "/" or part.end() < end:
            spans.append(Span(*part.span(), MARKS.get(part[0], "")))
    return [*spans, Span(end, end, "")]


def _read_long_url(clause: Clause, match: Match) -> list[Span] | None:
    """Read only the host of a long URL, and report its path. None if `match` is not one."""
    url = re.compile(_URL).fullmatch(clause.text, *match.span())
    if not url or not (url["scheme"] or url["www"] or url["domain"] in _DOMAINS):
        return None
    if len(url["path"]) <= _MAX_PATH_LENGTH and "?" not in url["path"]:
        return None
    start, end = url.end("host"), url.end()
    clause.skipped.append(Skipped(clause.written[start:end], start, end))
    first, *rest = _spell_address(clause, *url.span("host"))
    return [first._replace(start=url.start()), *rest, Span(end, end, "")]


@rule(
    rf"(?<![\w.+-])(?:[A-Za-z]{{2,10}}://{_BODY}|mailto:{_BODY}|localhost:\d(?:{_BODY})?"
    rf"|[\w.+-]{{1,64}}+@[\w-]+(?:\.[\w-]+)+(?:/{_BODY})?)"
)
def read_address(clause: Clause, match: Match) -> Reading:
    return _read_long_url(clause, match) or _spell_address(clause, *match.span())


@rule(rf"(?<![\w.-])(?:[\w-]{{1,64}}+[./])*[\w-]{{1,64}}+\.([A-Za-z]\w*+)(?:[/:?#]{_BODY})?")
def read_dotted_name(clause: Clause, match: Match) -> Reading:
    """A domain, a file or a name in code; but not "U.S.", "Mr.Smith" or "3.In"."""
    head, suffix = clause.text[match.start() : match.start(1) - 1], match[1]
    if len(suffix) == 1 and (len(head) < 3 or head[-2] == "." or suffix.isupper()):
        return None
    if len(head) == 1 and head.isupper() and suffix.istitle():
        return None
    if head.lower() in ALL_KEYS and suffix not in _SUFFIX_WORDS and suffix not in _FIXED_READINGS:
        return None
    if not re.search("[A-Za-z]", head) and not (suffix.islower() and len(suffix) > 2):
        return None
    if re.fullmatch(r"[\d:.]*[ap]\.m", head) or (suffix.istitle() and suffix.lower() in OPENERS):
        return None
    spans = _read_long_url(clause, match) or _spell_address(clause, *match.span())
    return [span for span in spans if span.spoken != "underscore"]


@rule(
    rf"(?<![^ (\"'])(?:(?:~|\.\.?)?/(?=[\w.-]+[/.]\w)|~/|\./|[A-Z]:\\|\.(?=[A-Za-z]{{2}})){_BODY}"
)
def read_path(clause: Clause, match: Match) -> Reading:
    return _spell_address(clause, *match.span())
