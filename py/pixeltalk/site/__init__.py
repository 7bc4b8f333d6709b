"""Builds the static site, and serves it for a trial."""

from pixeltalk.site.builder import build_site
from pixeltalk.site.server import serve

__all__ = ["build_site", "serve"]
