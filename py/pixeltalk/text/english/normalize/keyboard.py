"""Key names and keyboard shortcuts."""

import re

from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.numerals import verbalize_decimal
from pixeltalk.text.tables import parse_table, parse_word_set

_NAMES = parse_table(
    """ctrl ctl = control; cmd = command; opt = option; fn = function; win = windows; esc = escape
    del = delete; ins = insert; bksp = backspace; pgup = page up; pgdn pgdown = page down
    prtsc prtscn prtscr = print screen; altgr = alt G R; capslock = caps lock; numlock = num lock"""
)
_UNAMBIGUOUS = parse_word_set("bksp ctrl pgdn pgdown pgup prtsc prtscn prtscr")
_SIGN_NAMES = parse_table(
    """+ = plus; - = minus; / = slash; \\ = backslash; ` = backtick; [ = left bracket
    ] = right bracket; , = comma; . = period"""
)
_KEY_CUES = parse_word_set("+ hit hitting hold holding press pressed presses pressing tap")
_MODIFIER = r"(?i:ctrl|ctl|control|cmd|command|alt|altgr|opt|option|shift|fn|win|meta|super)"


def _verbalize_key(key: str) -> str:
    if function := re.fullmatch(r"([Ff]?)(\d+)", key):
        return f"{function[1].upper()} {verbalize_decimal(function[2])}"
    name = _SIGN_NAMES.get(key) or _NAMES.get(key.lower())
    return name or (key.upper() if len(key) == 1 else key.lower())


@rule(
    rf"(?<![\w-])(?:{_MODIFIER}(?:\+| \+ |-)){{1,4}}"
    r"([Ff]?\d\d?\b|[A-Za-z]{1,11}\b(?!')|[-+/\\`\[\],.](?!\w))"
)
def read_shortcut(clause: Clause, match: Match) -> Reading:
    modifiers = list(re.compile("[A-Za-z]+").finditer(clause.text, match.start(), match.start(1)))
    is_abbreviated = modifiers[0][0].lower() in ("ctrl", "ctl", "cmd")
    is_joined = clause.text[match.start(1) - 1] == "+" and match[0][0].isupper()
    if not (is_abbreviated or is_joined or clause.get_token_before(match).lower() in _KEY_CUES):
        return None  # "win-win", "alt-rock"
    spans = [Span(key.start(), key.end() + 1, _verbalize_key(key[0])) for key in modifiers]
    return [*spans, Span(*match.span(1), _verbalize_key(match[1]))]


@rule(rf"(?<![\w-])(?i:{'|'.join(_NAMES)})\b(?!')")
def read_key_name(clause: Clause, match: Match) -> Reading:
    key = match[0].lower()
    has_cue = clause.get_token_before(match).lower() in _KEY_CUES
    has_cue = has_cue or clause.get_word_after(match) in ("key", "keys", "button")
    is_key = key in _UNAMBIGUOUS or match[0] in ("Cmd", "Esc")
    return _NAMES[key] if is_key or (has_cue and not match[0].islower()) else None
