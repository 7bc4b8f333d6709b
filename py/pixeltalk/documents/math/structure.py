"""Queries on the structure of an expression tree."""

from collections.abc import Sequence

from pixeltalk.documents.math.tree import (
    EMPTY,
    Node,
    get_symbol,
    split_scripts,
)
from pixeltalk.documents.math.vocabulary import (
    FUNCTIONS,
    INFIXES,
    LIMITS,
)
from pixeltalk.text.english.normalize.math_symbols import (
    LARGE_OPERATORS,
    PREFIXES,
)

_FUNCTION_LETTERS = frozenset("fghFGHPQEOTVΓΦφψζσ")


def get_items(node: Node) -> Sequence[Node]:
    return node.children if node.kind == "row" else (node,)


def get_base_symbol(node: Node) -> str:
    return get_symbol(split_scripts(node)[0])


def get_integer(node: Node) -> int | None:
    is_integer = node.kind == "number" and node.text.isdecimal() and len(node.text) < 7
    return int(node.text) if is_integer else None


def is_term(node: Node) -> bool:
    """Whether `node` is a product of plain factors, with an optional sign."""
    return not any(
        item.kind in ("fraction", "binomial") or (index and get_base_symbol(item) in INFIXES)
        for index, item in enumerate(get_items(node))
    )


def is_atom(node: Node) -> bool:
    """Whether `node` is one number or symbol, with an optional sign."""
    *signs, last = get_items(node) or (node,)
    is_plain = not last.children or (last.kind == "accent" and not last.children[0].children)
    return is_plain and [get_symbol(sign) for sign in signs] in ([], ["−"], ["+"])


def is_parenthesised(node: Node) -> bool:
    return node.kind == "fenced" and node.text in ("()", "[]")


def is_derivative(node: Node) -> bool:
    if node.kind != "fraction" or not all(map(is_term, node.children)):
        return False
    top, bottom = map(get_items, node.children)
    symbol = get_base_symbol(top[0]) if top else ""
    return symbol in ("d", "∂") and len(bottom) > 1 and get_symbol(bottom[0]) == symbol


def is_function(node: Node, argument: Node) -> bool:
    """Whether `node`, followed by the parenthesised `argument`, is applied and not multiplied."""
    symbol = get_base_symbol(node)
    if not symbol.isalpha() or get_integer(split_scripts(node)[2]) is not None:
        return False
    content = split_scripts(argument)[0].children[0]
    items = get_items(content)
    is_list = any(get_symbol(item) == "," for item in items)
    if len(symbol) > 1 or is_list or is_atom(content):
        return True
    return symbol in _FUNCTION_LETTERS and argument.kind != "scripts"


def is_operand(node: Node) -> bool:
    symbol = get_base_symbol(node)
    is_operator = any(symbol in names for names in (INFIXES, PREFIXES, LARGE_OPERATORS, LIMITS))
    return node != EMPTY and node.kind != "text" and not is_operator and symbol not in FUNCTIONS
