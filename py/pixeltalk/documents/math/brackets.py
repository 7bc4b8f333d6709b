"""Pairs the brackets in a row, which both notations store as separate symbols."""

from pixeltalk.documents.math.tree import Node, check_depth, get_symbol, make_row, split_scripts

# An interval may close with the other kind of bracket.
_CLOSING = {"(": ")]", "[": "])", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉", "|": "|", "‖": "‖"}


def pair_brackets(nodes: tuple[Node, ...]) -> list[Node]:
    """Returns `nodes` with each bracketed range as a fenced node. Unpaired brackets remain."""
    result: list[Node] = []
    open_indices: list[int] = []
    for node in nodes:
        base, subscript, superscript = split_scripts(node)
        symbol = get_symbol(base)
        if symbol in (")", "]", "}", "⟩"):
            # An unpaired bar, as in "P(A|B)", is a separator.
            while open_indices and result[open_indices[-1]].text in "|‖":
                open_indices.pop()
        opening = result[open_indices[-1]].text if open_indices else ""
        if symbol and opening and symbol in _CLOSING[opening]:
            index = open_indices.pop()
            fenced = Node("fenced", opening + symbol, (make_row(result[index + 1 :]),))
            has_scripts = node.kind == "scripts"
            result[index:] = [
                Node("scripts", "", (fenced, subscript, superscript)) if has_scripts else fenced
            ]
        elif node.kind == "table" and result and get_symbol(result[-1]) == "{":
            open_indices.pop()
            result[-1] = Node("fenced", "{", (node,))
        else:
            if get_symbol(node) in _CLOSING:
                open_indices.append(len(result))
                check_depth(len(open_indices))
            result.append(node)
    return result


def nest_brackets(node: Node, depth: int = 0) -> Node:
    """Returns the tree `node` with brackets paired in every row, and checks its depth."""
    check_depth(depth)
    if node.kind == "table":
        rows = (
            row._replace(children=tuple(nest_brackets(cell, depth + 1) for cell in row.children))
            for row in node.children
        )
        return node._replace(children=tuple(rows))
    if node.kind == "row":
        return make_row([nest_brackets(child, depth + 1) for child in pair_brackets(node.children)])
    return node._replace(children=tuple(nest_brackets(child, depth + 1) for child in node.children))
