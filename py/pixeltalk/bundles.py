"""Declares the code and data that a site downloads on first use, not on a first visit."""

from typing import NamedTuple


class Bundle(NamedTuple):
    """One archive of a site. An engine, vocoder, language or format names its own in its spec."""

    name: str
    modules: tuple[str, ...] = ()  # modules or packages, with all that only they import
    wheels: tuple[tuple[str, str], ...] = ()  # pinned requirement and SHA-256 of each wheel
    data: tuple[str, ...] = ()  # directories under models/ that the archive includes
    files: tuple[str, ...] = ()  # paths under models/, each downloaded by `Host.bundled(path)`
