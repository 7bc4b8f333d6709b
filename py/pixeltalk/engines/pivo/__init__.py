"""Models in PiVo's format: an encoder, a streaming decoder, and a vocoder."""
