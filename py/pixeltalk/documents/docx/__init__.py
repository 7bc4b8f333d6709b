"""Word documents (ECMA-376 WordprocessingML, transitional and strict)."""
