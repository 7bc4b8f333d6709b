"""Feed-forward programs over a stream of frames, which a backend may evaluate in batches."""
