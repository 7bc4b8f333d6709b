"""Parses LaTeX's math mode to an expression tree."""

import re
import unicodedata

from pixeltalk.documents.math import commands
from pixeltalk.documents.math.tree import (
    EMPTY,
    Node,
    UnreadableError,
    check_depth,
    get_symbol,
    make_number,
    make_row,
    split_scripts,
)
from pixeltalk.documents.math.vocabulary import ACCENT_TEMPLATES, FUNCTIONS, LIMITS
from pixeltalk.text.characters import SUBSCRIPTS, SUPERSCRIPT_SIGNS, SUPERSCRIPTS

_TOKEN = re.compile(r"\s*+(\\[A-Za-z]+|\\.|.|\Z)", re.DOTALL)
_NUMBER = re.compile(
    r"[0-9]{1,3}(?:(?:\{,\}|\\,|,\\!)[0-9]{3})+(?:\.[0-9]+)?|[0-9]*(?:\.|\{\.\})[0-9]+|[0-9]+"
)
_ROW_SPACING = re.compile(r"\[-?[\d.]+ ?[a-z]{2}\]")
_WORD = re.compile(r"[A-Za-z]+")
_BARE_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z][a-z]{1,24}(?![A-Za-z])")
_TERMINATORS = frozenset({"", "}", "&", "\\\\", "\\end"})
_PRIME = Node("symbol", "′")


def _is_english_word(letters: str) -> bool:
    """Whether `letters` is a word such as "area", and not a product such as "abcd" or "dxdy"."""
    return (
        len(letters) > 3
        and bool(re.search("[aeiou]", letters))
        and list(letters) != sorted(letters)
    )


def _expand_unicode_scripts(source: str) -> str:
    """Returns `source` with "x²" as "x^{2}" and "x₁" as "x_{1}"."""
    return re.sub(
        f"([{SUPERSCRIPTS}{SUPERSCRIPT_SIGNS}]+)|[{SUBSCRIPTS}]+",
        lambda match: f"{'^' if match[1] else '_'}{{{unicodedata.normalize('NFKC', match[0])}}}",
        source,
    )


class _Parser:
    def __init__(self, source: str, depth: int = 0) -> None:
        self._source = source
        self._index = 0
        self._depth = depth

    def _match_token(self) -> re.Match[str]:
        match = _TOKEN.match(self._source, self._index)
        assert match  # the pattern matches at every index
        return match

    def _peek_token(self) -> str:
        return self._match_token()[1]

    def _take_token(self) -> str:
        match = self._match_token()
        self._index = match.end()
        return match[1]

    def _accept_token(self, expected: str) -> bool:
        return self._peek_token() == expected and bool(self._take_token())

    def _take_raw_argument(self) -> str:
        if (token := self._take_token()) != "{":
            return token
        start, open_count = self._index, 1
        while open_count:
            if not (token := self._take_token()):
                raise UnreadableError("unclosed brace")
            open_count += (token == "{") - (token == "}")
        return self._source[start : self._index - 1]

    def parse_table(self, terminator: str) -> Node:
        """Parses rows and cells up to `terminator`."""
        rows: list[list[Node]] = [[]]
        while True:
            rows[-1].append(self._parse_row())
            token = self._take_token()
            if token == terminator:
                break
            if token == "\\\\":
                rows.append([])
                if spacing := _ROW_SPACING.match(self._source, self._index):
                    self._index = spacing.end()
            elif token != "&":
                raise UnreadableError(f"expected {terminator!r}, found {token!r}")
        rows = [row for row in rows if any(cell != EMPTY for cell in row)] or [[EMPTY]]
        if len(rows) == 1 == len(rows[0]):
            return rows[0][0]
        return Node("table", "", tuple(Node("row", "", tuple(row)) for row in rows))

    def _parse_row(self, terminator: str = "") -> Node:
        nodes: list[Node] = []
        infix, left = "", EMPTY
        while (token := self._peek_token()) not in _TERMINATORS and token != terminator:
            if token in ("^", "_", "'"):
                nodes.append(self._parse_scripts(nodes.pop() if nodes else EMPTY))
            elif token in ("\\over", "\\choose") and not infix:
                infix, left, nodes = self._take_token(), make_row(nodes), []
            elif number := _NUMBER.match(self._source, self._match_token().start(1)):
                self._index = number.end()
                nodes.append(make_number(re.sub(r"[^0-9.]", "", number[0])))
            elif word := self._take_word():
                nodes.append(word)
            elif (node := self._parse_atom()) != EMPTY or token == "{":
                nodes.append(node)
        if infix:
            return Node(
                "fraction" if infix == "\\over" else "binomial", "", (left, make_row(nodes))
            )
        return make_row(nodes)

    def _take_word(self) -> Node | None:
        """Takes a function name or an English word that is written without a command."""
        match = _BARE_WORD.match(self._source, self._match_token().start(1))
        if not match:
            return None
        word = match[0]
        is_function = word in FUNCTIONS or word in LIMITS
        if not is_function and not _is_english_word(word):
            return None
        self._index = match.end()
        return Node("symbol" if is_function else "text", word)

    def _parse_scripts(self, node: Node) -> Node:
        primes = []
        while self._accept_token("'"):
            primes.append(_PRIME)
        is_subscript = not primes and self._take_token() == "_"
        script = make_row(primes) if primes else self._parse_atom()
        base, subscript, superscript = split_scripts(node)
        if (subscript if is_subscript else superscript) != EMPTY:
            if base.kind == "scripts":
                raise UnreadableError("repeated subscript or superscript")
            base, subscript, superscript = node, EMPTY, EMPTY
        scripts = (script, superscript) if is_subscript else (subscript, script)
        return Node("scripts", "", (base, *scripts))

    def _parse_atom(self) -> Node:
        self._depth += 1
        check_depth(self._depth)
        token = self._take_token()
        if token in _TERMINATORS or token in ("^", "_", "\\"):
            raise UnreadableError(f"expected an argument, found {token!r}")
        if token == "{":
            node = self.parse_table("}")
        elif token[0] == "\\":
            node = self._parse_command(token[1:])
        elif token == "~":
            node = EMPTY
        else:
            symbol = "−" if token in "-–" else token
            node = Node("number" if "0" <= token <= "9" else "symbol", symbol)
        self._depth -= 1
        return node

    def _parse_command(self, name: str) -> Node:
        if name in commands.SYMBOLS or name in FUNCTIONS or name in LIMITS:
            return Node("symbol", commands.SYMBOLS.get(name, name))
        if name in commands.SPACES or name in commands.IGNORED:
            return EMPTY
        if name in commands.DELIMITER_SIZES:
            self._accept_token(".")
            return EMPTY
        if name in commands.IGNORED_WITH_ARGUMENT:
            self._accept_token("*")
            self._take_raw_argument()
            return EMPTY
        if name in commands.FRACTIONS or name in commands.BINOMIALS:
            arguments = (self._parse_atom(), self._parse_atom())
            return Node("fraction" if name in commands.FRACTIONS else "binomial", "", arguments)
        if name in commands.STYLES:
            return self._parse_atom()
        if name in commands.ACCENTS:
            return Node("accent", ACCENT_TEMPLATES[commands.ACCENTS[name]], (self._parse_atom(),))
        if name in commands.TEXT:
            return self._parse_text()
        return self._parse_special_command(name)

    def _parse_special_command(self, name: str) -> Node:
        match name:
            case "quad" | "qquad":
                return Node("symbol", ";")
            case "sqrt":
                index = EMPTY
                if self._accept_token("["):
                    index = self._parse_row("]")
                    if not self._accept_token("]"):
                        raise UnreadableError("unclosed root index")
                return Node("root", "", (self._parse_atom(), index))
            case "mathrm" | "operatorname":
                self._accept_token("*")
                return self._parse_upright(is_function=name == "operatorname")
            case "mathbb" | "Bbb":
                node = self._parse_atom()
                return node._replace(text=commands.NUMBER_SETS.get(node.text, node.text))
            case "not" if negation := commands.NEGATIONS.get(get_symbol(self._parse_atom())):
                return Node("symbol", negation)
            case "pmod":
                return make_row([Node("symbol", ";"), Node("symbol", "mod"), self._parse_atom()])
            case "underbrace" | "overbrace":
                node = self._parse_atom()
                if not (self._accept_token("_") or self._accept_token("^")):
                    return node
                pause = Node("symbol", ";")
                return make_row([node, pause, Node("text", "labelled"), self._parse_atom(), pause])
            case "overset" | "stackrel" | "underset" | "xrightarrow":
                label = self._parse_atom()
                base = Node("symbol", "→") if name == "xrightarrow" else self._parse_atom()
                scripts = (label, EMPTY) if name == "underset" else (EMPTY, label)
                return Node("scripts", "", (base, *scripts))
            case "begin":
                return self._parse_environment()
        raise UnreadableError(f"unsupported command \\{name}")

    def _parse_text(self) -> Node:
        nodes = []
        for index, part in enumerate(re.split(r"(?<!\\)\$", self._take_raw_argument())):
            if index % 2 or re.search(r"\\[A-Za-z]", part):
                nodes.append(_Parser(part, self._depth).parse_table(""))
            elif unit := re.fullmatch(r"(.*[A-Za-z])\^\{?([-−]?\d)\}?\s*", part):
                exponent = _Parser(unit[2], self._depth).parse_table("")
                nodes.append(Node("scripts", "", (Node("text", unit[1].strip()), EMPTY, exponent)))
            elif text := re.sub(r"\\[,;:! ]|~", " ", part).replace("\\", "").strip():
                nodes.append(Node("text", text))
        return make_row(nodes)

    def _parse_upright(self, *, is_function: bool) -> Node:
        """Parses a name or unit, in which adjacent letters are one word."""
        source = re.sub(r"\\[,;: ]|~", " ", self._take_raw_argument()).strip()
        if source in FUNCTIONS or source in LIMITS or source in ("d", "e", "i", "T"):
            return Node("symbol", source)
        if re.fullmatch(r"[A-Za-z][A-Za-z/ ]*", source):
            return Node("symbol" if is_function and _WORD.fullmatch(source) else "text", source)
        source = re.sub(r"(?<![\\A-Za-z])[a-z][A-Za-z/]+", r"\\text{\g<0>}", source)
        return _Parser(source, self._depth).parse_table("")

    def _parse_environment(self) -> Node:
        name = self._take_raw_argument()
        brackets = commands.ENVIRONMENTS.get(name.removesuffix("*"))
        if brackets is None:
            raise UnreadableError(f"unsupported environment {name!r}")
        if name.startswith(("array", "alignat", "alignedat")):
            self._take_raw_argument()
        table = self.parse_table("\\end")
        if self._take_raw_argument() != name:
            raise UnreadableError(f"unclosed environment {name!r}")
        if brackets:
            return Node("fenced", brackets, (table,))
        if table.kind == "table" and "matrix" in name:
            return table._replace(text="matrix")
        return table


def parse_latex(source: str) -> Node:
    source = re.sub(r"(?m)^[ \t]*%.*$", "", _expand_unicode_scripts(source))
    source = source.replace("<=", "≤").replace(">=", "≥").replace("...", "…")
    # A comma groups thousands only outside brackets: "(1,200)" is a pair.
    source = re.sub(
        r"(?<![\d,.(\[{])\d{1,3}(?:,\d{3})++(?!\d|,\d)", lambda m: m[0].replace(",", ""), source
    )
    return _Parser(source).parse_table("")
