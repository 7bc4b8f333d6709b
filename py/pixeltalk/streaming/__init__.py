"""Speaks a finished sentence while its stream is idle, without waiting for the next piece."""
