import json
import os
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

import pixeltalk
from signals import compute_spectral_distance_db
from vocoders.test_fargan import FEATURES, REFERENCE_SAMPLES

pytestmark = pytest.mark.native


def read_wav(path, sample_rate):
    with wave.open(path) as wav:
        assert wav.getparams()[:3] == (1, 2, sample_rate)
        return np.frombuffer(wav.readframes(wav.getnframes()), np.int16) / 32767


def test_say_gives_the_same_audio_from_any_source_to_any_sink(run_cli):
    Path("in.txt").write_text("Café au lait.", "utf-16")
    assert run_cli("say", "Café au lait.", "-o", "a.wav", "--marks", "a.json") == (0, b"", "")
    command = [sys.executable, "-m", "pixeltalk", "say", "-f", "-", "-o", "-"]
    piped = subprocess.run(command, input="Café au lait.".encode(), capture_output=True, check=True)
    assert (
        piped.stdout == run_cli("say", "-f", "in.txt", "-o", "-")[1] == Path("a.wav").read_bytes()
    )
    last = json.loads(Path("a.json").read_text())["visemes"][-1]
    sample_rate = pixeltalk.load().sample_rate
    duration = len(read_wav("a.wav", sample_rate)) / sample_rate
    assert last["time"] + last["duration"] == pytest.approx(duration)


def test_program_flushes_output_and_returns_its_exit_code():
    command = [sys.executable, "-m", "pixeltalk", "read", "--jsonl"]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    result = subprocess.run(
        command, env=buffered, input=b'{"text": "Hi"}\nnonsense', capture_output=True
    )
    assert (result.returncode, json.loads(result.stdout)["spoken"]) == (1, "hi")
    assert b"line 2" in result.stderr


def test_each_line_writes_a_clip_and_marks_per_line(run_cli):
    script = b"Halt!\r\n\r\nWho goes there?\r\n"
    assert (
        run_cli("say", "-f", "-", "--each-line", "-o", "out", "--marks", "x.json", stdin=script)[0]
        == 0
    )
    names = sorted(file.name for file in Path("out").glob("0*"))
    assert names == ["0001.json", "0001.wav", "0002.json", "0002.wav"]
    assert Path("out/0002.wav").read_bytes() == run_cli("say", "Who goes there?", "-o", "-")[1]
    assert json.loads(Path("out/0002.json").read_text())["words"][1]["start"] == 4


def test_each_line_reports_an_invalid_line_before_writing(run_cli):
    status, _, errors = run_cli("say", "One.\n你好", "--each-line", "-o", "out")
    assert (status, Path("out").exists()) == (1, False)
    assert "line 2" in errors


def test_read_prints_the_words_and_reports_what_it_skips(run_cli):
    Path("page.html").write_text("<h1>Menu</h1><p>Tea is $2. 你好</p><script>x()</script>")
    status, output, errors = run_cli("read", "-f", "page.html")
    assert (status, output) == (0, b"menu\ntea is two dollars\n")
    assert "你好" in errors


def test_read_reports_a_code_block_as_not_spoken(run_cli):
    status, output, errors = run_cli("read", f"Run it.\n\n```\n{'x' * 70}\n```")
    assert (status, output) == (0, b"run it\ncode block\n")
    assert errors == f"pixeltalk: skipped, not spoken: '{'x' * 60}'...\n"


def test_read_jsonl_prints_one_record_per_line(run_cli):
    Path("names.txt").write_text("Zed = Z IY1\n")
    lines = '{"text": "😀 Zed"}\n{"text": ""}\n'.encode()
    output = run_cli("read", "--jsonl", "--lexicon", "names.txt", stdin=lines)[1]
    assert [*map(json.loads, output.splitlines())] == [
        {"spoken": "zed", "words": [{"word": "zed", "start": 2, "end": 5, "phones": ["Z", "IY1"]}]},
        {"spoken": "", "words": []},
    ]


@pytest.mark.parametrize("width", [20, 36])
def test_vocode_reads_both_widths(run_cli, width):
    np.pad(FEATURES, ((0, 0), (0, width - 20)), constant_values=7).tofile("in.f32")
    assert run_cli("vocode", "in.f32", "-o", "a.wav", "--width", str(width))[0] == 0
    assert (
        compute_spectral_distance_db(
            REFERENCE_SAMPLES, read_wav("a.wav", 16_000)[: len(REFERENCE_SAMPLES)]
        )
        < 0.6
    )


def test_voices_lists_bundled_voices(run_cli):
    status, output, errors = run_cli("voices")
    assert (status, errors) == (0, "")
    assert output.decode().splitlines() == list(pixeltalk.load().voices)
    assert output.decode().splitlines()[0] == pixeltalk.load().voice


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["say", " "], "empty"),
        (["say", "Hi", "--speed", "9"], "speed"),
        (["say", "Hi", "--speed", "fast"], "--speed"),
        (["say", "Hi", "--voice", "Nobody"], "Nobody"),
        (["say", "Hi", "--model", "nowhere"], "nowhere"),
        (["say", "Hi", "--model", "."], "model_manifest.json is missing"),
        (["say", "Hi", "--vocoder", "other"], "other"),
        (["say", "Hi", "--marks", "a.txt"], ".json"),
        (["say", "Hi", "--marks", "no/a.json"], "no/a.json"),
        (["say", "Hi", "--lexicon", "absent.txt"], "absent.txt"),
        (["say", "-f", "absent.txt"], "absent.txt"),
        (["say", "Hi", "-f", "old.wav"], "not both"),
        (["vocode", "old.wav"], "whole frames"),
    ],
)
def test_a_failure_is_one_line_and_keeps_the_old_file(run_cli, arguments, cause):
    Path("old.wav").write_bytes(b"original")
    status, _, errors = run_cli(*arguments, "-o", "old.wav")
    assert status != 0
    assert cause in errors
    assert errors.count("\n") == 1
    assert {file.name: file.read_bytes() for file in Path().iterdir()} == {"old.wav": b"original"}


def test_lang_selects_the_encodings_of_an_input_file(tmp_path):
    from pixeltalk.cli import inputs
    from pixeltalk.cli.arguments import build_parser

    text, path = "Съешь же ещё этих мягких французских булок.", tmp_path / "in.txt"
    path.write_text(text, "cp1251")
    arguments = build_parser().parse_args(["read", "-f", str(path), "--lang", "ru-RU"])
    assert inputs.read_document(arguments).text == text
    assert inputs.read_lines(arguments) == [(1, text)]
