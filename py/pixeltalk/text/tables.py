"""The notation of the rules' tables."""


def parse_table(text: str) -> dict[str, str]:
    """Read entries of `key key ... = value`, which end at a semicolon or a line's end."""
    entries = (entry.partition(" = ") for entry in text.replace("\n", ";").split(";"))
    return {key: value.strip() for keys, _, value in entries for key in keys.split()}


def parse_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def parse_phone_table(text: str) -> dict[str, tuple[str, ...]]:
    """Parse comma-separated entries of `key phone phone ...`."""
    return {key: tuple(phones) for key, *phones in map(str.split, text.split(","))}
