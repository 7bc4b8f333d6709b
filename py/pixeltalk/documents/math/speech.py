"""Reads an expression tree as English words.

A simple operand is followed by a pause where more follows. A compound one has a spoken boundary,
such as "the quantity" or "end root", so that different groupings never sound the same.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence

from pixeltalk.documents.math.brackets import nest_brackets
from pixeltalk.documents.math.idioms import rewrite_idioms
from pixeltalk.documents.math.structure import (
    get_base_symbol,
    get_integer,
    get_items,
    is_atom,
    is_derivative,
    is_function,
    is_operand,
    is_parenthesised,
    is_term,
)
from pixeltalk.documents.math.tree import (
    EMPTY,
    Node,
    UnreadableError,
    get_symbol,
    make_row,
    split_scripts,
)
from pixeltalk.documents.math.vocabulary import (
    ENCLOSURES,
    FUNCTIONS,
    INFIXES,
    LIMITS,
    SUFFIXES,
    SUPERSCRIPT_NAMES,
)
from pixeltalk.text.characters import VARIABLE_A
from pixeltalk.text.english.normalize.fractions import verbalize_mixed_number
from pixeltalk.text.english.normalize.math_symbols import (
    CONSTANTS,
    GREEK,
    LARGE_OPERATORS,
    PREFIXES,
    RELATIONS,
)
from pixeltalk.text.english.normalize.numerals import (
    verbalize_cardinal,
    verbalize_decimal,
    verbalize_ordinal,
)

_BRACKET_NAMES = {"(": "parenthesis", "[": "bracket", "{": "brace", "⟨": "angle bracket"}
_NAMES = (
    INFIXES
    | PREFIXES
    | CONSTANTS
    | SUFFIXES
    | {"?": "what", "&": "and", "#": "number", "$": "dollars", "□": "blank"}
    | {bracket: f"open {name}" for bracket, name in _BRACKET_NAMES.items()}
    | {close: f"close {name}" for close, name in zip(")]}⟩", _BRACKET_NAMES.values(), strict=True)}
)
# Encloses a boundary that is redundant before a relation or at the end of the formula.
_OPTIONAL_START, _OPTIONAL_END = "\x02", "\x03"


def _make_optional(words: str) -> str:
    return f"{_OPTIONAL_START}{words}{_OPTIONAL_END}"


_PAUSE = _make_optional(",")
_RELATION_MARK = "\x04"


def _read_symbol(symbol: str) -> str:
    if symbol in _NAMES or symbol in FUNCTIONS or symbol in LIMITS:
        return _NAMES.get(symbol) or FUNCTIONS.get(symbol) or LIMITS[symbol]
    plain = unicodedata.normalize("NFKC", symbol).replace("∆", "Δ")
    if plain in ("a", "A"):
        return VARIABLE_A[plain == "A"]
    if plain.lower() in GREEK:
        return GREEK[plain.lower()]
    if symbol in ("£", "€", "¥", "½", "¼", "¾"):
        return symbol
    if plain.isascii() and plain.isalpha():
        return plain
    raise UnreadableError(f"no reading for the symbol {symbol!r}")


def _read_delimited(node: Node, end: str) -> str:
    """Reads an operand, followed by the words `end` if it is compound."""
    if is_atom(node):
        return f"{_read_node(node)} {_PAUSE}"
    boundary = f", {end} ,"
    return f"{_read_node(node)} {_make_optional(boundary) if is_term(node) else boundary}"


def _read_common_fraction(node: Node, whole: str | None = None) -> str | None:
    if node.kind != "fraction":
        return None
    top, bottom = map(get_integer, node.children)
    if top is None or bottom is None or not (0 < top < 20 and (1 < bottom <= 12 or bottom == 100)):
        return (
            whole and top and bottom and f"{verbalize_decimal(whole)} and {_read_fraction(node)}"
        ) or None
    return verbalize_mixed_number(whole, top, bottom)


def _read_fraction(node: Node) -> str:
    numerator, denominator = node.children
    if EMPTY in node.children:
        raise UnreadableError("empty numerator or denominator")
    if words := _read_common_fraction(node):
        return words
    top, bottom = _read_node(numerator), _read_node(denominator)
    if is_derivative(node):
        return f"{top} by {bottom}"
    has_function = any(get_base_symbol(item) in FUNCTIONS for item in get_items(numerator))
    if is_term(numerator) and is_term(denominator) and not has_function:
        return f"{top} over {bottom} {_PAUSE}"
    return f"the fraction {top} , over {bottom} {_make_optional(', end fraction ,')}"


def _read_root(radicand: Node, index: Node) -> str:
    degree = 2 if index == EMPTY else get_integer(index)
    if degree is not None:
        name = {2: "square", 3: "cube"}.get(degree) or verbalize_ordinal(degree)
    else:
        name = "nth" if get_symbol(index) == "n" else f"index {_read_node(index)}"
    return f"the {name} root of {_read_delimited(radicand, 'end root')}"


def _read_exponent(exponent: Node) -> str:
    if exponent == EMPTY:
        return ""
    key = "".join(item.text or "?" for item in get_items(exponent))
    if key in SUPERSCRIPT_NAMES:
        return SUPERSCRIPT_NAMES[key]
    if exponent.kind == "text" and key in ("st", "nd", "rd", "th"):
        return key
    if words := _read_common_fraction(exponent):
        return f"to the power of {words} {_PAUSE}"
    return f"to the power of {_read_delimited(exponent, 'end exponent')}"


def _read_range_declaration(items: Sequence[Node]) -> str:
    """Reads "x ∈ S" as a noun phrase, "x in S"."""
    return _read_row([Node("symbol", "in") if get_symbol(i) == "∈" else i for i in items])


def _read_bounds(lower: Node, upper: Node) -> str:
    if upper != EMPTY:
        start = f"from {_read_node(lower)}" if lower != EMPTY else "up"
        return f"{start} to {_read_node(upper)}"
    return f"over {_read_range_declaration(get_items(lower))}" if lower != EMPTY else ""


def _read_limit_condition(condition: Node) -> str:
    items = list(get_items(condition))
    symbols = [get_symbol(item) for item in items]
    if "→" not in symbols:
        return _read_bounds(condition, EMPTY)
    base, subscript, superscript = split_scripts(items[-1])
    side = {"+": "from the right", "−": "from the left"}.get(get_symbol(superscript), "")
    if side:
        items[-1] = Node("scripts", "", (base, subscript, EMPTY))
    index = symbols.index("→")
    return f"as {_read_row(items[:index])} approaches {_read_row(items[index + 1 :])} {side}"


def _read_scripts(base: Node, subscript: Node, superscript: Node) -> str:
    symbol = get_symbol(base)
    if symbol in LARGE_OPERATORS:
        return f"{LARGE_OPERATORS[symbol]} {_read_bounds(subscript, superscript)}"
    if symbol in LIMITS:
        return f"{LIMITS[symbol]} {_read_limit_condition(subscript)} {_read_exponent(superscript)}"
    if symbol in RELATIONS:
        return f"{RELATIONS[symbol]} , {_read_node(subscript)} {_read_node(superscript)} ,"
    if subscript != EMPTY and (symbol == "|" or (base.text == "[]" and superscript != EMPTY)):
        operand = _read_node(base.children[0]) if base.children else ""
        bounds = _read_bounds(subscript, superscript)
        return f"{operand} , evaluated {re.sub('^over', 'at', bounds)} {_PAUSE}"
    is_inverse = [item.text for item in get_items(superscript)] == ["−", "1"]
    if is_inverse and symbol in FUNCTIONS:
        return f"the inverse {FUNCTIONS[symbol]}"
    if base.kind == "fraction" or (base.kind == "row" and not is_atom(base) and base != EMPTY):
        base = Node("fenced", "()", (base,))
    words = _read_node(base)
    if superscript != EMPTY and symbol in CONSTANTS:
        words = _read_symbol(unicodedata.normalize("NFKC", symbol))
    if subscript != EMPTY:
        index = _read_node(subscript)
        end = "" if is_term(subscript) else ", end subscript ,"
        words += f" {'base' if symbol == 'log' else 'sub'} {index} {end}"
    if is_inverse and symbol in ("f", "g", "h", "A", "B", "M", "P"):
        return f"{words} inverse"
    if get_symbol(superscript) == "T" and (symbol.isalpha() or base.kind == "fenced"):
        return f"{words} transpose" if symbol != "e" else f"{words} to the power of T"
    if base.kind == "text" and get_integer(superscript) in (2, 3) and base.text[-1].isalpha():
        return words + "²³"[superscript.text == "3"]  # a unit, as in "m/s²"
    if (
        superscript != EMPTY
        and is_parenthesised(base)
        and base.children[0].kind in ("row", "fraction")
    ):
        words += " , all"
    return f"{words} {_read_exponent(superscript)}"


def _read_matrix(grid: Node, noun: str) -> str:
    rows = [[_read_node(cell) for cell in row.children] for row in grid.children]
    column_count = max(map(len, rows), default=0)
    if noun == "matrix" and 1 in (len(rows), column_count):
        entries = " , ".join(cell for row in rows for cell in row)
        name = "row" if len(rows) == 1 else "column"
        return f"the {name} vector {entries} {_make_optional(', end vector ,')}"
    size = f"{verbalize_cardinal(len(rows))} by {verbalize_cardinal(column_count)}"
    body = " ".join(
        f", row {verbalize_cardinal(n)} , {' , '.join(row)}" for n, row in enumerate(rows, 1)
    )
    return f"the {size} {noun} {body} {_make_optional(f', end {noun} ,')}"


def _read_lines(grid: Node) -> str:
    return " , ".join(_read_node(make_row(row.children)) for row in grid.children)


def _read_cases(grid: Node) -> str:
    cases = []
    for row in grid.children:
        value, *remainder = row.children or (EMPTY,)
        condition = get_items(make_row(remainder))
        needs_if = (
            condition and condition[0].kind != "text" and get_symbol(condition[0]) not in INFIXES
        )
        cases.append(f"{_read_node(value)} {'if' if needs_if else ''} {_read_row(condition)}")
    return f"{' , '.join(cases)} {_make_optional(', end cases ,')}"


def _read_set(content: Node) -> str:
    items = list(get_items(content))
    for index, item in enumerate(items):
        if get_symbol(item) in ("|", "∣", ":"):
            member = _read_range_declaration(items[:index])
            condition = _read_row(items[index + 1 :])
            return f"the set of all {member} such that {condition} {_make_optional(', end set ,')}"
    return (
        f"the set {_read_row(items)} {_make_optional(', end set ,')}" if items else "the empty set"
    )


def _read_interval(brackets: str, items: Sequence[Node]) -> str | None:
    commas = [index for index, item in enumerate(items) if get_symbol(item) == ","]
    if len(commas) != 1 or brackets not in ("()", "[]", "[)", "(]"):
        return None
    lower, upper = _read_row(items[: commas[0]]), _read_row(items[commas[0] + 1 :])
    if brackets in ("()", "[]"):
        kind = "open" if brackets == "()" else "closed"
        return f"the {kind} interval from {lower} to {upper} {_PAUSE}"
    kind = "open on the right" if brackets == "[)" else "open on the left"
    return f"the interval from {lower} to {upper} , {kind} {_PAUSE}"


def _read_fenced(brackets: str, content: Node) -> str:
    items = get_items(content)
    if content.kind == "table":
        if brackets == "{":
            return _read_cases(content)
        return _read_matrix(content, "determinant" if brackets == "||" else "matrix")
    if brackets in ENCLOSURES:
        name = ENCLOSURES[brackets]
        return f"{name} {_read_delimited(content, f'end {name[4:-3]}')}"
    if brackets == "{}":
        return _read_set(content)
    if brackets != "()" and (interval := _read_interval(brackets, items)):
        return interval
    if any(get_symbol(item) == "," for item in items):
        separated = (Node("symbol", "comma") if get_symbol(item) == "," else item for item in items)
        return f", {_read_row(list(separated))} {_PAUSE}"
    if content.kind in ("binomial", "number", "symbol", "text") or brackets == "{":
        return _read_node(content)
    if brackets == "⟨⟩" or any(split_scripts(item)[0].kind == "fenced" for item in items):
        name = _BRACKET_NAMES[brackets[0]]
        return f"open {name} , {_read_node(content)} , close {name} {_PAUSE}"
    return f"the quantity {_read_node(content)} {_PAUSE}"


def _read_argument(node: Node) -> str:
    base, subscript, superscript = split_scripts(node)
    content = base.children[0]
    if is_term(content) and node is base:
        return _read_node(content) + ("" if is_atom(content) else f" {_PAUSE}")
    symbols = {get_symbol(item) for item in get_items(content)}
    if node is base and not symbols & {"+", "−"}:
        items = [Node("symbol", "|") if i.text == "∣" else i for i in get_items(content)]
        return f"{_read_row(items)} {_PAUSE}"
    if is_atom(content):
        return f"{_read_node(content)} , {_read_scripts(EMPTY, subscript, superscript)}"
    return _read_node(node)


def _read_item(previous: Node, node: Node, following: Node) -> str:
    """Reads `node` with the words that connect it to its neighbours in a row."""
    base, symbol = split_scripts(node)[0], get_base_symbol(node)
    previous_symbol = get_base_symbol(previous)
    if is_parenthesised(base) and base.children[0].kind != "table":
        if previous_symbol in FUNCTIONS or previous_symbol in LIMITS:
            return _read_argument(node)
        if previous_symbol != "mod" and is_function(previous, node):
            return f"of {_read_argument(node)}"
        content = get_items(base.children[0])
        if content and get_symbol(content[0]) == "mod":
            return f", {_read_row(content)}"
        if (
            previous_symbol == "∈"
            and base.text == "()"
            and node is base
            and (interval := _read_interval("()", content))
        ):
            return interval
    if get_integer(previous) is not None and (mixed := _read_common_fraction(node, previous.text)):
        return mixed.removeprefix(verbalize_decimal(previous.text))
    if node.kind == "number" and split_scripts(following)[0].kind == "text":
        return node.text  # the text front end expands a unit only after digits
    words = _read_node(node)
    if symbol in FUNCTIONS or symbol in LIMITS or symbol in LARGE_OPERATORS:
        has_operand = following != EMPTY and get_base_symbol(following) not in RELATIONS
        words += " of" * has_operand
    if symbol in RELATIONS:
        return _RELATION_MARK + words
    if is_operand(previous) and symbol not in INFIXES and symbol not in SUFFIXES:
        is_group = base.kind in ("fenced", "fraction", "root", "binomial", "number")
        follows_group = split_scripts(previous)[0].kind in ("fenced", "fraction", "root")
        if is_derivative(previous):
            return f"of {words}" if previous.children[0].kind != "row" else words
        is_group = is_group or (symbol in FUNCTIONS and previous.kind != "number")
        is_product = (
            node.kind != "text"
            and symbol != "d"
            and (previous_symbol == "!" or previous_symbol not in _NAMES)
        )
        if is_product and (is_group or (follows_group and not _read_common_fraction(previous))):
            return f"times {words}"
    return words


def _read_row(items: Sequence[Node]) -> str:
    nodes = rewrite_idioms(items)
    padded = [EMPTY, *nodes, EMPTY]
    return " ".join(map(_read_item, padded, nodes, padded[2:], strict=False))


def _read_node(node: Node) -> str:
    match node.kind:
        case "number":
            return verbalize_decimal(node.text)
        case "symbol":
            return LARGE_OPERATORS.get(node.text) or _read_symbol(node.text)
        case "text":
            return re.sub(r"[\x02-\x04]", "", node.text)
        case "row":
            return _read_row(node.children)
        case "fenced":
            return _read_fenced(node.text, node.children[0])
        case "fraction":
            return _read_fraction(node)
        case "binomial":
            total, chosen = node.children
            top, bottom = (n if is_term(n) else Node("fenced", "()", (n,)) for n in (total, chosen))
            return f"{_read_node(top)} choose {_read_node(bottom)} {_PAUSE}"
        case "root":
            return _read_root(*node.children)
        case "scripts":
            return _read_scripts(*node.children)
        case "accent":
            operand = node.children[0]
            grouped = operand if is_term(operand) else Node("fenced", "()", (operand,))
            return node.text.format(_read_node(grouped))
        case "table":
            return _read_matrix(node, "matrix") if node.text else _read_lines(node)


def _resolve_boundaries(words: str) -> str:
    """Removes redundant optional boundaries, and attaches each pause to the word before it."""
    words = re.sub(
        rf"(?:{_OPTIONAL_START}[^{_OPTIONAL_END}]*+{_OPTIONAL_END} *+)++({_RELATION_MARK}|\Z)?",
        lambda match: match[0] if match[1] is None else "," * ("end" in match[0]),
        words,
    )
    words = " ".join(re.sub(r"[\x02-\x04]", " ", words).split())
    return re.sub(r"(?: ?,(?!\d))+", ",", words).strip(", ")


def read_formula(parse: Callable[[str], Node], source: str) -> str | None:
    """Returns the words for the tree that `parse` makes of `source`, or None if unreadable."""
    try:
        return _resolve_boundaries(_read_node(nest_brackets(parse(source)))) or None
    except UnreadableError:
        return None
