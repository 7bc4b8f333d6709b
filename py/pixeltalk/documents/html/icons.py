"""The text alternatives of images and icons in HTML."""

import re

from pixeltalk.documents.html.element_state import Attributes

_GENERIC_ALT = (
    r"(?i)\W*(?:(?:alt|arrow|avatar|banner|blank|border|bullet|cover|decoration|divider|figure"
    r"|graphic|icon|illustration|image|img|line|logo|ornament|photo|pic|picture|pixel|rule"
    r"|screenshot|separator|spacer|thumbnail)[\W\d_]*)"
)
_FILE_NAME = r"(?i).*\.(?:avif|bmp|gif|heic|jpe?g|png|svg|tiff?|webp)|(?:img|dscn?|pxl)[-_ ]?[\d_]+"
_ICON_PREFIX = r"\b(?:fa|bi|icon|glyphicon|mdi|octicon|lucide|feather|ti)-"
_TICK_NAMES = r"(?:check|checkmark|tick|done|ok)\b"
_CROSS_NAMES = r"(?:times|x|xmark|cross|close|clear|remove)\b"


def is_generic_alt(alt: str) -> bool:
    """Whether `alt` names only the kind of image, or its file."""
    if len(alt) >= 300:
        return False
    return bool(
        re.fullmatch(_FILE_NAME, alt) or (" " not in alt and re.fullmatch(_GENERIC_ALT, alt))
    )


def get_icon_sign(tag: str, attributes: Attributes) -> str:
    """Return "✓" or "✗" for a checkbox or an icon font's tick or cross, and otherwise ""."""
    if tag == "input" and attributes.get("type", "").lower() in ("checkbox", "radio"):
        return "✓" if "checked" in attributes else "✗"
    classes = attributes.get("class", "")
    if re.search(_ICON_PREFIX + _TICK_NAMES, classes):
        return "✓"
    return "✗" if re.search(_ICON_PREFIX + _CROSS_NAMES, classes) else ""


def get_label(attributes: Attributes) -> str:
    return " ".join((attributes.get("aria-label") or attributes.get("title", "")).split())
