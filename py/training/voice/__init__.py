"""The bundled voice: a small student of Kokoro-82M, in PiVo's format."""
