"""Incremental parsing of plain text and Markdown."""
