"""Features to samples. Each vocoder's equations are written once, against `kernel.ops`."""
