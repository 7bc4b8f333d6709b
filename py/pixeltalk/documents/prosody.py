"""The values of SSML's attributes, as styles and pauses."""

import math
import re

from pixeltalk.documents.limits import MAX_BREAK_SECONDS
from pixeltalk.errors import InputError, LimitError
from pixeltalk.text.events import Break, Style

_RATES = {"x-slow": 0.5, "slow": 0.75, "medium": 1.0, "fast": 1.35, "x-fast": 1.75}
_PITCHES = {"x-low": -6.0, "low": -3.0, "medium": 0.0, "high": 3.0, "x-high": 6.0}
_VOLUMES = {"silent": 0.0, "x-soft": 0.25, "soft": 0.5, "medium": 1.0, "loud": 1.4, "x-loud": 2.0}
_EMPHASES = {"strong": 2, "moderate": 1, "none": 0, "reduced": -1}
_STRENGTHS = {
    "none": 0.0,
    "x-weak": 0.1,
    "weak": 0.2,
    "medium": 0.4,
    "strong": 0.7,
    "x-strong": 1.2,
}
_REFERENCE_PITCH_HZ = 180.0  # a pitch in hertz is taken against this, whatever the voice


def apply_prosody(style: Style, attributes: dict[str, str]) -> Style:
    """A label replaces the enclosing value. A number changes it."""
    values = {key: value.strip().lower() for key, value in attributes.items()}
    values = {key: "medium" if value == "default" else value for key, value in values.items()}
    rate, pitch, volume, _ = style
    if value := values.get("rate"):
        rate = _RATES[value] if value in _RATES else rate * _parse_rate(value)
    if value := values.get("pitch"):
        pitch = _PITCHES[value] if value in _PITCHES else pitch + _parse_semitones(value)
    if value := values.get("volume"):
        volume = _VOLUMES[value] if value in _VOLUMES else volume * _parse_volume(value)
    return _clamp_style(Style(rate, pitch, volume, style.voice))


def apply_emphasis(style: Style, attributes: dict[str, str]) -> Style:
    steps = _EMPHASES.get(attributes.get("level", ""), 1)
    rate, pitch, volume, voice = style
    return _clamp_style(Style(rate * 0.9**steps, pitch + steps, volume * 1.15**steps, voice))


def parse_break(attributes: dict[str, str]) -> Break:
    strength = attributes.get("strength", "medium")
    if strength not in _STRENGTHS:
        raise InputError(f"break strength {strength[:40]!r} is none of {', '.join(_STRENGTHS)}")
    seconds = _STRENGTHS[strength]
    if "time" in attributes:
        time = attributes["time"].strip().lower()
        _, number, unit = _parse_quantity("break time", time, "ms|s", "500ms or 2s", signs="+")
        seconds = number / 1000 if unit == "ms" else number
    if seconds > MAX_BREAK_SECONDS:
        raise LimitError(f"a break is longer than the limit of {MAX_BREAK_SECONDS} seconds")
    return Break(seconds, ends_sentence=False)


def _parse_quantity(
    subject: str, value: str, units: str, examples: str, signs: str = "+-"
) -> tuple[bool, float, str]:
    """Whether it has a sign, its number, and its unit."""
    match = re.fullmatch(rf"([{signs}]?)([0-9]{{1,9}}\.?[0-9]{{0,20}}|\.[0-9]+) ?({units})", value)
    if not match:
        raise InputError(f"{subject} {value[:40]!r} is not a value such as {examples}")
    return bool(match[1]), float(match[1] + match[2]), match[3]


def _parse_rate(value: str) -> float:
    is_change, number, unit = _parse_quantity("prosody rate", value, "%|", "slow, 80% or +20%")
    # SSML editors write an unsigned zero for "unchanged".
    return (is_change or not number) + (number / 100 if unit else number)


def _parse_semitones(value: str) -> float:
    is_change, number, unit = _parse_quantity(
        "prosody pitch", value, "st|%|hz", "high, +2st or -10%"
    )
    if unit == "st":
        return number
    ratio = (
        1 + number / 100
        if unit == "%"
        else (is_change or not number) + number / _REFERENCE_PITCH_HZ
    )
    return 12 * math.log2(max(ratio, 0.01))


def _parse_volume(value: str) -> float:
    is_change, number, unit = _parse_quantity("prosody volume", value, "db|%|", "soft, +6dB or 50%")
    is_change |= unit == "%" and not number  # "0%" is unchanged, whereas "0" is silent
    return math.pow(10, min(number, 100) / 20) if unit == "db" else is_change + number / 100


def _clamp_style(style: Style) -> Style:
    """Nesting must not run away. The engine keeps to its own, narrower ranges."""
    rate, pitch, volume, voice = style
    return Style(
        min(max(rate, 0.1), 10.0), min(max(pitch, -48.0), 48.0), min(max(volume, 0.0), 16.0), voice
    )
