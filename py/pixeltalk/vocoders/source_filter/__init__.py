"""The source-filter vocoder: Opus's features and a voice to 24 kHz speech."""
