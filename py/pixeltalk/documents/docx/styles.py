"""Paragraph properties: style inheritance, heading levels and list numbering."""

import re
from xml.etree.ElementTree import Element

from pixeltalk.documents.html.lists import format_marker
from pixeltalk.documents.substitutions import SubstitutionTable

_MAX_INHERITANCE_DEPTH = 20
_LEVEL_COUNT = 9
_MAX_TEMPLATE_LENGTH = 100
_LIST_TYPES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def get_attribute(element: Element | None, name: str = "val") -> str:
    """Return the attribute `name`, under any namespace prefix."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition(":")[2] == name), "")


def parse_integer(text: str, default: int) -> int:
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else default


def _read_properties(parent: Element | None) -> dict[str, str]:
    """Return the properties that affect reading, from a <pPr>, an <rPr> or a <style>."""
    names = ("outlineLvl", "numId", "ilvl", "vanish", "vertAlign")
    elements = () if parent is None else (each for child in parent for each in (child, *child))
    return {each.tag: get_attribute(each) for each in elements if each.tag in names}


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {get_attribute(style, "styleId"): style for style in root.iterfind("style")}
        self._cache: dict[str, dict[str, str]] = {}

    def resolve_properties(self, properties: Element | None) -> dict[str, str]:
        """Merge a <pPr> or <rPr> over its style. The key "name" has the style's name."""
        if properties is None:
            return {}
        style_id = get_attribute(properties.find(f"{properties.tag[0]}Style"))
        return self._resolve_style(style_id, 0) | _read_properties(properties)

    def _resolve_style(self, style_id: str, depth: int) -> dict[str, str]:
        if style_id not in self._cache:
            style = self._styles.get(style_id, Element("style"))
            name = (get_attribute(style.find("name")) or style_id)[:100].lower()
            properties = {"name": name}
            if heading := re.fullmatch(r"heading ?([1-9])|title", name):
                properties["outlineLvl"] = str(int(heading[1] or 1) - 1)
            properties |= _read_properties(style.find("pPr")) | _read_properties(style.find("rPr"))
            if (parent := get_attribute(style.find("basedOn"))) and depth < _MAX_INHERITANCE_DEPTH:
                properties = self._resolve_style(parent, depth + 1) | properties
            self._cache[style_id] = properties
        return self._cache[style_id]


class Numbering:
    """Counts list items. Lists with one abstract definition share their counters."""

    def __init__(self, root: Element) -> None:
        definitions = {
            get_attribute(each, "abstractNumId"): _read_levels(each.findall("lvl"))
            for each in root.iterfind("abstractNum")
        }
        self._lists: dict[str, tuple[str, dict[int, tuple[str, str, int]]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counters: dict[str, dict[int, int]] = {}
        for each in root.iterfind("num"):
            list_id, key = get_attribute(each, "numId"), get_attribute(each.find("abstractNumId"))
            overrides = _read_levels(each.findall("lvlOverride/lvl"))
            self._lists[list_id] = key, definitions.get(key, {}) | overrides
            for override in each.iterfind("lvlOverride[startOverride]"):
                start = parse_integer(get_attribute(override.find("startOverride")), 1)
                self._restarts[list_id, parse_integer(get_attribute(override, "ilvl"), 0)] = start

    def format_next_marker(self, list_id: str, level: int, table: SubstitutionTable) -> str:
        """Count an item of the list `list_id`, and return its prefix: "" for a bullet."""
        key, levels = self._lists.get(list_id, ("", {}))
        if level not in levels:
            return ""
        number_format, template, start = levels[level]
        counters = self._counters.setdefault(key, {})
        number = self._restarts.pop((list_id, level), counters.get(level, start - 1) + 1)
        self._counters[key] = counters = {k: n for k, n in counters.items() if k < level}
        counters[level] = number
        if number_format in ("bullet", "none") or not template:
            return ""
        if re.fullmatch(rf"\(?%{level + 1}[.)]?", template):
            return format_marker(number, _LIST_TYPES.get(number_format, "1"), table)

        def format_counter(match: re.Match[str]) -> str:
            index = int(match[1]) - 1
            counter_format, _, first = levels.get(index, ("", "", 1))
            list_type = _LIST_TYPES.get(counter_format, "1")
            marker = format_marker(counters.get(index, first), list_type, table)
            return table.resolve(marker)[0].rstrip(". ")

        return re.sub(r"%([1-9])", format_counter, template) + " "


def _read_levels(elements: list[Element]) -> dict[int, tuple[str, str, int]]:
    """Return the number format, template and start value by level."""
    return {
        level: (
            get_attribute(each.find("numFmt")),
            " ".join(get_attribute(each.find("lvlText"))[:_MAX_TEMPLATE_LENGTH].split()),
            parse_integer(get_attribute(each.find("start")), 1),
        )
        for each in elements
        if (level := parse_integer(get_attribute(each, "ilvl"), 0)) < _LEVEL_COUNT
    }
