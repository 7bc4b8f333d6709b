"""The expression tree that both notations parse to."""

from typing import Literal, NamedTuple

MAX_DEPTH = 40
MAX_NUMBER_LENGTH = 400

type Kind = Literal[
    "number",
    "symbol",  # a variable, operator, bracket or function name
    "text",  # prose or a unit, which the text front end reads
    "row",
    "fenced",  # `text` is the opening and the closing bracket
    "fraction",
    "binomial",
    "root",  # children: radicand, index
    "scripts",  # children: base, subscript, superscript
    "accent",  # `text` is a template for the words of the child
    "table",  # children: rows of cells
]


class Node(NamedTuple):
    kind: Kind
    text: str = ""
    children: tuple[Node, ...] = ()


EMPTY = Node("row")


class UnreadableError(ValueError):
    """The formula is malformed, or uses notation that has no reading."""


def make_number(text: str) -> Node:
    if len(text) > MAX_NUMBER_LENGTH:
        raise UnreadableError(f"number length {len(text)} exceeds {MAX_NUMBER_LENGTH}")
    return Node("number", text)


def make_row(nodes: list[Node] | tuple[Node, ...]) -> Node:
    """Returns `nodes` as one node, with nested rows flattened."""
    flat = [item for node in nodes for item in (node.children if node.kind == "row" else (node,))]
    return flat[0] if len(flat) == 1 else Node("row", "", tuple(flat))


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise UnreadableError(f"nesting depth exceeds {MAX_DEPTH}")


def get_symbol(node: Node) -> str:
    """Returns the text of a symbol node, or "" for any other kind."""
    return node.text if node.kind == "symbol" else ""


def split_scripts(node: Node) -> tuple[Node, Node, Node]:
    """Returns the base, subscript and superscript of any node."""
    base, subscript, superscript = node.children if node.kind == "scripts" else (node, EMPTY, EMPTY)
    return base, subscript, superscript
