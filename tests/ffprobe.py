"""ffmpeg's tools as an independent reader of audio files."""

import json
import shutil
import subprocess

import numpy as np
import pytest

requires_ffmpeg = pytest.mark.skipif(
    not (shutil.which("ffmpeg") and shutil.which("ffprobe")),
    reason="ffmpeg and ffprobe are not on PATH",
)


def run_tool(name, *arguments):
    result = subprocess.run([name, "-v", "error", *map(str, arguments)], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout


def probe_file(path):
    options = "-of json -show_format -show_streams -show_chapters".split()
    return json.loads(run_tool("ffprobe", *options, path))


def get_tags(info):
    """Ogg stores its tags in the stream, and other formats in the container."""
    tags = info["streams"][0].get("tags", {}) | info["format"].get("tags", {})
    return {name.lower(): value for name, value in tags.items()}


def decode_samples(path):
    return np.frombuffer(run_tool("ffmpeg", "-i", path, "-map", "0:a", "-f", "f32le", "-"), "<f4")


def extract_cover(path):
    return run_tool("ffmpeg", "-i", path, *"-map 0:v -c copy -f image2pipe -".split())


def create_image(codec):
    options = f"-f lavfi -i testsrc=33x47 -frames:v 1 -c:v {codec} -f image2pipe -"
    return run_tool("ffmpeg", *options.split())
