"""Text normalization: written text to spoken words, one clause at a time.

`scan` reads ordinary words. It passes other tokens to the rules, in the order that `rules` lists.
"""
