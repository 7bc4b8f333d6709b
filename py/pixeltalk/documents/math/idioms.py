"""Sequences of symbols that are not read one symbol at a time."""

from collections.abc import Sequence

from pixeltalk.documents.math.tree import (
    EMPTY,
    Node,
    get_symbol,
    split_scripts,
)
from pixeltalk.text.english.normalize.numerals import verbalize_decimal, verbalize_digits

_TEMPERATURE_SCALES = {"C": "Celsius", "F": "Fahrenheit"}


def _ends_in_degrees(node: Node) -> bool:
    return get_symbol(node) == "°" or get_symbol(split_scripts(node)[2]) in ("∘", "°")


def _is_repeating_decimal(node: Node, following: Node) -> bool:
    has_bar = following.text == "{} bar" and following.kind == "accent"
    return has_bar and following.children[0].kind == "number" and "." in node.text


def rewrite_idioms(items: Sequence[Node]) -> list[Node]:
    """Returns `items` with each sequence that is read as a unit, such as "$5", replaced."""
    nodes = list(items)
    symbols = set(map(get_symbol, nodes))
    for index, node in enumerate(nodes):
        following = nodes[index + 1] if index + 1 < len(nodes) else EMPTY
        if get_symbol(node) == "$" and following.kind == "number":
            nodes[index : index + 2] = [Node("text", f"${following.text}"), EMPTY]
        elif get_symbol(node) == ":" and get_symbol(following) == "=":
            nodes[index : index + 2] = [Node("symbol", "≔"), EMPTY]
        elif get_symbol(node) == ":" and "∃" in symbols:
            nodes[index] = Node("text", "such that")
        elif get_symbol(node) == ":" and ("→" in symbols or "∀" in symbols):
            nodes[index] = Node("symbol", ";")
        elif get_symbol(node) == "∈" and index > 1 and get_symbol(nodes[index - 2]) in ("∀", "∃"):
            nodes[index] = Node("symbol", "in")
        elif following.text in _TEMPERATURE_SCALES and _ends_in_degrees(node):
            nodes[index + 1] = Node("text", _TEMPERATURE_SCALES[following.text])
        elif _is_repeating_decimal(node, following):
            prefix = "point" if node.text == "." else f"{verbalize_decimal(node.text)} , then"
            if node.text == "." and index and nodes[index - 1].kind == "number":
                prefix = f"{verbalize_decimal(nodes[index - 1].text)} point"
                nodes[index - 1] = EMPTY
            repeated = verbalize_digits(following.children[0].text)
            nodes[index : index + 2] = [Node("text", f"{prefix} {repeated} repeating"), EMPTY]
    return nodes
