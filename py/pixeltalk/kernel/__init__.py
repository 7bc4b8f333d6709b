"""Vector operations, evaluated with NumPy or traced into a WebAssembly SIMD module."""
