"""Trains FWGAN on the recordings that the voice recipe generates."""
