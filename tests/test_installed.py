"""The package, installed outside the checkout."""

import os
import re
import subprocess
import sys
import wave
from pathlib import Path

import pytest

pytestmark = pytest.mark.native

ROOT = Path(__file__).parents[1]


def test_an_installed_copy_speaks_and_builds_the_site(tmp_path):
    packages = tmp_path / "packages"

    def run_python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(packages)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    run_python("-m", "pip", "install", "--quiet", "--no-deps", "--target", packages, ROOT)
    models = run_python(
        "-c", "from pixeltalk.resources import MODELS_DIRECTORY as path; print(path)"
    )
    assert Path(models.strip()) == packages / "pixeltalk/models"
    assert not (packages / "training").exists()

    run_python(packages / "bin/pixeltalk", "say", "It works at 9 am.", "-o", "a.wav")
    with wave.open(str(tmp_path / "a.wav")) as audio:
        assert 1 < audio.getnframes() / audio.getframerate() < 3
    run_python("-m", "pixeltalk", "site", "site")
    page = (tmp_path / "site/index.html").read_bytes()
    page_id = rb'<template data-page-id="\w{16}"></template>'
    assert re.subn(page_id, b"", page) == ((ROOT / "web/index.html").read_bytes(), 1)
    assert b"Xiph.Org" in (tmp_path / "site/NOTICES.txt").read_bytes()
    lazy_prefixes = ("webgpu", "fwgan", "bundle-", "mediabunny")
    assets = [
        f for f in (tmp_path / "site/assets").iterdir() if not f.name.startswith(lazy_prefixes)
    ]
    assert 10e6 < sum(file.stat().st_size for file in assets) < 16e6
