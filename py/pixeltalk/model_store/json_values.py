"""Typed access to a model's JSON files. A validation error names the value's key path."""

import json
import re
from dataclasses import dataclass
from typing import Any, NoReturn

from pixeltalk.errors import ModelError

_MAX_STRING_LENGTH = 1000
_UNPRINTABLE = r"[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
_TYPE_NAMES: dict[type, str] = {dict: "an object", list: "a list"}


def format_value(value: object) -> str:
    """Format `value` on one line of at most 60 characters."""
    text = _TYPE_NAMES.get(type(value)) or (
        repr(value) if type(value) is str else json.dumps(value)
    )
    return text if len(text) <= 60 else f"{text[:57]}..."


@dataclass(frozen=True, slots=True)
class Json:
    value: Any
    file: object
    key_path: str = ""  # such as "files[2].path"

    @classmethod
    def parse(cls, content: bytes, file: object) -> Json:
        try:
            return cls(json.loads(content), file)
        except json.JSONDecodeError as error:
            cause = f"it is not JSON at line {error.lineno}, column {error.colno} ({error.msg})"
            raise ModelError(f"{file} is damaged or cut short: {cause}") from None
        except UnicodeDecodeError as error:
            cause = f"byte {error.start} is not {error.encoding.upper()}; save the file as UTF-8"
        except ValueError:
            cause = "it holds a number of thousands of digits"
        except RecursionError:
            cause = "it is nested too deeply"
        raise ModelError(f"{file} is damaged: {cause}")

    def raise_error(self, cause: str) -> NoReturn:
        raise ModelError(f"{self.file} is damaged: {self.key_path or 'it'} {cause}")

    def _require(self, is_valid: bool, expected: str) -> None:
        if not is_valid:
            self.raise_error(f"must be {expected}, not {format_value(self.value)}")

    def __getitem__(self, key: str) -> Json:
        member = self.get(key, None)
        return member if key in self.value else member.raise_error("is missing")

    def get(self, key: str, default: object) -> Json:
        """Return the member `key`, or `default` if it is missing or null."""
        self._require(type(self.value) is dict, "an object")
        value = self.value.get(key)
        key_path = f"{self.key_path}.{key}" if self.key_path else key
        return Json(default if value is None else value, self.file, key_path)

    def get_members(self) -> dict[str, Json]:
        self._require(type(self.value) is dict, "an object")
        keys = [
            Json(key, self.file, f"each name in {self.key_path}").get_string(100)
            for key in self.value
        ]
        return {key: self[key] for key in keys}

    def get_items(self, maximum: int) -> list[Json]:
        values = self.get_raw_items(maximum)
        return [
            Json(value, self.file, f"{self.key_path}[{index}]")
            for index, value in enumerate(values)
        ]

    def get_raw_items(self, maximum: int) -> list[Any]:
        """Return a list's elements unwrapped, which is faster for a long list."""
        self._require(type(self.value) is list, "a list")
        if len(self.value) > maximum:
            self.raise_error(f"has {len(self.value):,} entries, and the limit is {maximum:,}")
        return list(self.value)

    def get_string(self, maximum: int = _MAX_STRING_LENGTH) -> str:
        value = self.value
        is_valid = (
            type(value) is str and len(value) <= maximum and not re.search(_UNPRINTABLE, value)
        )
        self._require(is_valid, f"one line of at most {maximum:,} characters")
        return str(value)

    def get_boolean(self) -> bool:
        self._require(self.value in (False, True), "true or false")
        return bool(self.value)

    def get_integer(self, minimum: int, maximum: int) -> int:
        """Return an integer in the inclusive range. 96.0 is accepted as 96."""
        value = self.value
        is_valid = (
            type(value) in (int, float) and minimum <= value <= maximum and value == int(value)
        )
        self._require(is_valid, f"a whole number from {minimum:,} to {maximum:,}")
        return int(value)
