"""FWGAN (Framewise WaveGAN), in its last Opus version. Imported on first use."""
