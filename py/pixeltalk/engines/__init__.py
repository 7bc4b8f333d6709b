"""Sentences to chunks of speech, given a host that runs the graphs."""
