"""Existing files survive write errors, collisions, signals and unusable standard streams."""

import errno
import json
import os
import resource
import signal
import subprocess
import sys
import time
import wave
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soundfile

import pixeltalk
from pixeltalk.transaction import FileTransaction

pytestmark = pytest.mark.native

COMMAND = [sys.executable, "-m", "pixeltalk"]
CHECKSUM_FILE = ".pixeltalk-clips.sha256"


def read_tree(directory="."):
    paths = Path(directory).rglob("*")
    return {
        str(path.relative_to(directory)): path.is_file() and path.read_bytes() for path in paths
    }


@contextmanager
def limit_file_size(byte_count):
    """Writes past `byte_count` fail as they do on a full disk, but with EFBIG."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (byte_count, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def run_in_shell(arguments):
    script = f'"$@" {arguments}'
    result = subprocess.run(["sh", "-c", script, "sh", *COMMAND], capture_output=True)
    return result.returncode, result.stdout, result.stderr.decode()


@pytest.mark.parametrize("extension", ["wav", "flac", "ogg", "mp3"])
def test_save_raises_and_keeps_the_old_file_on_a_write_error(tmp_path, extension):
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, 160_000).astype(np.float32)
    speech, path = pixeltalk.Speech(samples, 16_000), tmp_path / f"a.{extension}"
    speech.save(path)
    assert len(soundfile.read(path)[0]) == len(samples)
    size = path.stat().st_size
    path.write_bytes(b"old")
    for byte_count in (0, 100, size // 2, size - 1):
        with pytest.raises(OSError) as raised, limit_file_size(byte_count):
            speech.save(path)
        assert (raised.value.errno, raised.value.filename) == (errno.EFBIG, str(path))
        assert read_tree(tmp_path) == {path.name: b"old"}


def test_audio_is_kept_if_the_marks_cannot_be_written(run_cli):
    arguments = "say", "Hello there.", "-o", "a.mp3", "--marks", "a.json"
    Path("a.mp3").write_bytes(b"old")
    Path("a.json").symlink_to("/dev/null/a.json")
    assert run_cli(*arguments)[0] == 1
    Path("a.json").unlink()
    Path("a.json").mkdir()
    assert run_cli(*arguments) == (1, b"", "pixeltalk: error: a.json: Is a directory\n")
    assert read_tree() == {"a.mp3": b"old", "a.json": False}


def test_failed_rename_rolls_back_earlier_changes(tmp_path):
    for name in ("replaced", "deleted"):
        (tmp_path / name).write_text(name)
    expected = read_tree(tmp_path)
    (tmp_path / "moved").mkdir()
    with pytest.raises(FileNotFoundError, match="last"), FileTransaction() as transaction:
        transaction.delete_file(tmp_path / "deleted")
        for name in ("replaced", "new", "moved/last"):
            with transaction.open_file(tmp_path / name) as file:
                file.write(b"new")
        next((tmp_path / "moved").iterdir()).unlink()
        (tmp_path / "moved").rmdir()
    assert read_tree(tmp_path) == expected


def test_fifo_is_written_and_not_replaced(run_cli):
    os.mkfifo("a.wav")
    with ThreadPoolExecutor(1) as executor:
        content = executor.submit(Path("a.wav").read_bytes)
        assert run_cli("say", "Hi", "-o", "a.wav")[0] == 0
    assert content.result() == run_cli("say", "Hi", "-o", "-")[1]
    assert Path("a.wav").is_fifo()


@pytest.mark.parametrize(
    "arguments",
    [
        "say -f in.srt -o a.wav --marks in.srt",
        "say -f in.srt -o a.wav --marks out/../in.srt",
        "say -f in.srt -o symlink.wav",
        "say -f in.srt -o a.wav --marks hardlink.vtt",
        "say Hi --lexicon in.srt -o a.wav --marks in.srt",
        "say Hi -o a.wav --marks dangling.json",
        "say Hi --model out -o a.wav --marks out/model_manifest.json",
        "say -f out/0001.srt --each-line -o out --marks srt",
        "vocode zeros.wav -o zeros.wav",
        "vocode zeros.wav --after symlink.wav -o symlink.wav",
    ],
)
def test_colliding_paths_are_rejected(run_cli, arguments):
    Path("out").mkdir()
    for name in ("in.srt", "out/0001.srt", "out/model_manifest.json"):
        Path(name).write_text("tea = T IY1")
    Path("zeros.wav").write_bytes(bytes(80))
    Path("symlink.wav").symlink_to("in.srt")
    Path("hardlink.vtt").hardlink_to("in.srt")
    Path("dangling.json").symlink_to("a.wav")
    expected = read_tree()
    status, _, errors = run_cli(*arguments.split())
    assert (status, read_tree()) == (1, expected)
    assert "is the same file as" in errors


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("say -o a.wav --marks old.srt <old.srt", "the same file as standard input"),
        ("say Hi -o - --marks old.srt >>old.srt", "the same file as standard output"),
        ("say -o a.wav <&-", "standard input: the stream is closed"),
        ("say -f - -o a.wav 0>/dev/null", "standard input: Bad file descriptor"),
        ("say Hi -o - >&-", "standard output: the stream is closed"),
        ("voices >&-", "standard output: the stream is closed"),
        ("say Hi -o - --marks old.srt 1</dev/null", "standard output: Bad file descriptor"),
        ("--help 1</dev/null", "standard output: Bad file descriptor"),
    ],
)
def test_unusable_standard_stream_gives_one_line(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("old.srt").write_text("old")
    status, _, errors = run_in_shell(arguments)
    assert (status, errors.count("\n"), read_tree()) == (1, 1, {"old.srt": b"old"})
    assert cause in errors


@pytest.mark.parametrize("redirections", ["-o a.wav <&- >&- 2>&-", "-o - >a.wav 2</dev/null"])
def test_unneeded_standard_streams_may_be_unusable(run_cli, redirections):
    assert run_in_shell(f"say 'Hi 你好' {redirections}")[0] == 0
    assert Path("a.wav").read_bytes() == run_cli("say", "Hi 你好", "-o", "-")[1]


@pytest.mark.parametrize(
    ("signal_number", "arguments"),
    [(signal.SIGTERM, "-o old.ogg --marks a.json"), (signal.SIGHUP, "-o new/clips --each-line")],
)
def test_signal_deletes_temporary_files(tmp_path, signal_number, arguments):
    (tmp_path / "old.ogg").write_bytes(b"old")
    text = ("The keeper never answers the sea. " * 100 + "\n") * 10
    command = [*COMMAND, "say", text, *arguments.split()]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(tmp_path.rglob("*.part")):
            time.sleep(0.02)
        process.send_signal(signal_number)
        errors = process.communicate()[1]
    assert (process.returncode, errors) == (128 + signal_number, b"")
    assert read_tree(tmp_path) == {"old.ogg": b"old"}


def test_each_line_deletes_only_its_own_unmodified_stale_files(run_cli):
    assert run_cli("say", "One\nTwo\nThree", "--each-line", "-o", "out", "--marks", "srt")[0] == 0
    user_files = {
        "0003.wav": b"edited",
        "2024.wav": Path("out/0002.wav").read_bytes(),
        "a.txt": b"",
    }
    for name, content in user_files.items():
        Path("out", name).write_bytes(content)
    status, _, errors = run_cli("say", "Four", "--each-line", "-o", "out")
    tree = read_tree("out")
    assert (status, tree.keys()) == (0, {"0001.wav", CHECKSUM_FILE, *user_files})
    assert user_files.items() <= tree.items()
    assert errors.endswith("0003.wav, 2024.wav\n")


def test_each_line_changes_nothing_if_a_later_clip_fails(run_cli):
    assert run_cli("say", "One\nTwo\nThree", "--each-line", "-o", "out")[0] == 0
    expected = read_tree()
    with limit_file_size(4 * pixeltalk.load().sample_rate):  # two seconds of 16-bit PCM
        status, _, errors = run_cli("say", "Four\n" + "five six " * 9, "--each-line", "-o", "out")
    assert (status, read_tree()) == (1, expected)
    assert "out/0002.wav" in errors


def test_each_line_writes_silence_for_a_line_without_words(run_cli):
    status, _, errors = run_cli(
        "say", "...\n\n—\nGo.", "--each-line", "-o", "out", "--marks", "json"
    )
    assert status == 0
    assert "line 1 has no words" in errors and "line 3 has no words" in errors
    for name in ("0001", "0002"):
        with wave.open(f"out/{name}.wav") as clip:
            assert clip.getnframes() >= clip.getframerate() // 2
            assert not any(clip.readframes(clip.getnframes()))
        assert json.loads(Path(f"out/{name}.json").read_text())["words"] == []
    assert Path("out/0003.wav").read_bytes() == run_cli("say", "Go.", "-o", "-")[1]


def test_signal_during_a_finalizer_is_not_lost():
    script = """
import signal, weakref
from pixeltalk.cli.signals import SignalHandler, SignalInterrupt
SignalHandler().install()
try:
    weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)
    while True:
        pass
except SignalInterrupt as interrupt:
    signal.raise_signal(signal.SIGINT)
    print(interrupt.signal_number)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (result.stdout, result.stderr) == (b"15\n", b"")
