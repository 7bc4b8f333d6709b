"""Determines the files to download. The caller supplies the HTTP client, so any host can use it."""
