"""Supertonic 2 and 3: characters in, 44.1 kHz speech out.

`profile` selects the front end that writes a language in the model's `alphabet`. `chunker` splits
and packs its sentences, `network` runs the four graphs, and `alignment` estimates the marks.
"""
