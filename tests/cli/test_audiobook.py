"""`chapters`, --chapters, --each-chapter and .m4b output."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

from cli.test_outputs import COMMAND, limit_file_size, read_tree
from documents.sample_book import PACKAGE, book
from ffprobe import (
    create_image,
    decode_samples,
    extract_cover,
    get_tags,
    probe_file,
    requires_ffmpeg,
)

pytestmark = pytest.mark.native

TEXT = "Hello.\n\n# One\n\nRed.\n\n# ../a: b?\n\nGreen.\n\n# …\n\n# Four\n\nBlue."


def write_book(cover):
    """The chapters are "I", from the word "One", and "II", from the word "Two"."""
    item = '<item id="x" href="x.jpg" media-type="image/jpeg" properties="cover-image"/>'
    package = PACKAGE.replace("</manifest>", f"{item}</manifest>")
    package = package.replace("</metadata>", "<dc:creator>Zoë 海</dc:creator></metadata>")
    files = {"book/package.opf": package, "book/x.jpg": cover, "book/text/nav.xhtml": None}
    Path("book.epub").write_bytes(book(files))


def test_chapters_lists_numbers_and_titles(run_cli):
    expected = "0\tFront matter\n1\tOne\n2\t../a: b?\n3\t…\n4\tFour\n"
    assert run_cli("chapters", TEXT) == (0, expected.encode(), "")
    Path("notes.txt").write_text("No headings here.")
    assert run_cli("chapters", "-f", "notes.txt")[1] == b"1\tnotes\n"


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ("1", "one red"),
        ("0-1", "hello one red"),
        ("3-", "four blue"),
        ("4, 0,4", "hello four blue"),
    ],
)
def test_read_selects_chapters(run_cli, selection, expected):
    assert run_cli("read", TEXT, "--chapters", selection)[1].decode().split() == expected.split()


def test_single_chapters_partition_the_text(run_cli):
    parts = [run_cli("read", TEXT, "--chapters", str(number))[1] for number in range(5)]
    assert b"".join(parts) == run_cli("read", TEXT)[1]


def test_subtitles_contain_only_the_selected_chapters(run_cli):
    assert run_cli("say", TEXT, "--chapters", "1,4", "-o", "a.wav", "--marks", "a.srt")[0] == 0
    cues = Path("a.srt").read_text().strip().split("\n\n")
    assert " ".join(cue.split("\n", 2)[2] for cue in cues).split() == "One Red. Four Blue.".split()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--chapters 5 -o a.wav", "from 0 to 4"),
        ("--chapters 3-2 -o a.wav", "from 0 to 4"),
        ("--chapters= -o a.wav", "such as 3"),
        ("--chapters one -o out --each-chapter", "such as 3"),
        ("--chapters 3 -o out --each-chapter", "no words"),
        ("--chapters 1 -o out --each-line", "cannot be combined"),
        ("--each-line --each-chapter -o out", "not allowed with"),
        ("--each-chapter -o -", "directory"),
        ("--each-chapter -o out --audio-format aiff", "--audio-format"),
        ("-o a.wav --audio-format ogg", "--audio-format"),
    ],
)
def test_invalid_options_write_nothing(run_cli, arguments, cause):
    status, _, errors = run_cli("say", TEXT, *arguments.split())
    assert status != 0 and cause in errors
    assert read_tree() == {}


def test_content_selects_the_article_or_all(run_cli):
    page = "<nav><a href='/'>Menu</a></nav><article><p>Body.</p></article>"
    assert run_cli("read", page, "--format", "html", "--content", "all")[1] == b"menu\nbody\n"
    assert run_cli("read", page, "--format", "html", "--content", "other")[0] == 2


def test_each_chapter_keeps_the_files_of_earlier_runs(run_cli):
    arguments = "say", TEXT, "--each-chapter", "-o", "out", "--audio-format", "ogg"
    assert run_cli(*arguments, "--chapters", "0")[0] == 0
    status, _, errors = run_cli(*arguments, "--chapters", "2-", "--marks", "json")
    assert status == 0 and "chapter 3 has no words" in errors
    assert sorted(read_tree("out")) == [
        *("00 Front matter.ogg", "02 .. a b.json", "02 .. a b.ogg", "04 Four.json", "04 Four.ogg")
    ]
    words = json.loads(Path("out/04 Four.json").read_text())["words"]
    assert [TEXT[word["start"] : word["end"]] for word in words] == ["Four", "Blue"]


@requires_ffmpeg
def test_each_chapter_writes_tagged_mp3_without_ffmpeg(run_cli, monkeypatch):
    write_book(cover := create_image("mjpeg"))
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert run_cli("say", "-f", "book.epub", "--each-chapter", "-o", "out") == (0, b"", "")
    assert sorted(read_tree("out")) == ["01 I.mp3", "02 II.mp3"]
    expected = {"title": "II", "album": "Salt & Sea", "artist": "Zoë 海", "track": "2"}
    assert expected.items() <= get_tags(probe_file("out/02 II.mp3")).items()
    assert extract_cover("out/02 II.mp3") == cover


@requires_ffmpeg
def test_m4b_has_chapters_tags_cover_and_the_same_audio(run_cli):
    write_book(cover := create_image("mjpeg"))
    assert run_cli("say", "-f", "book.epub", "--output=-a:b.M4B", "--marks", "a.json") == (
        0,
        b"",
        "",
    )
    assert read_tree().keys() == {"book.epub", "-a:b.M4B", "a.json"}
    path = Path("-a:b.M4B").absolute()
    info = probe_file(path)
    assert {"title": "Salt & Sea", "artist": "Zoë 海"}.items() <= get_tags(info).items()
    assert extract_cover(path) == cover
    first, second = info["chapters"]
    assert (first["tags"]["title"], second["tags"]["title"]) == ("I", "II")
    assert (first["start"], first["end"]) == (0, second["start"])
    words = {word["word"]: word for word in json.loads(Path("a.json").read_text())["words"]}
    previous_end_time = words["here"]["time"] + words["here"]["duration"]
    assert previous_end_time < float(second["start_time"]) < words["two"]["time"]
    assert run_cli("say", "-f", "book.epub", "-o", "a.wav")[0] == 0
    expected, sample_rate = soundfile.read("a.wav")
    assert float(second["end_time"]) == pytest.approx(len(expected) / sample_rate, abs=0.05)
    assert np.corrcoef(decode_samples(path)[: len(expected)], expected)[0, 1] > 0.95


@requires_ffmpeg
@pytest.mark.parametrize("cover", [b"\xff\xd8\xff truncated", b"ffconcat version 1.0\nfile x.png"])
def test_m4b_omits_an_invalid_cover(run_cli, cover):
    write_book(cover)
    status, _, errors = run_cli("say", "-f", "book.epub", "--chapters", "2", "-o", "a.m4b")
    assert status == 0 and "cover image is omitted" in errors
    info = probe_file("a.m4b")
    assert "video" not in [stream["codec_type"] for stream in info["streams"]]
    assert [chapter["tags"]["title"] for chapter in info["chapters"]] == ["II"]


def test_missing_ffmpeg_is_reported_before_the_model_loads(run_cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    status, _, errors = run_cli("say", "Hi", "--model", "absent", "-o", "a.m4b")
    assert (status, read_tree()) == (1, {})
    assert "needs ffmpeg" in errors


@requires_ffmpeg
def test_m4b_keeps_the_old_file_on_a_write_error(run_cli):
    assert run_cli("say", "Hello there.", "-o", "a.m4b")[0] == 0
    size = Path("a.m4b").stat().st_size
    Path("a.m4b").write_bytes(b"old")
    for byte_count in (0, size // 2, size - 1):
        with limit_file_size(byte_count):
            status, _, errors = run_cli("say", "Hello there.", "-o", "a.m4b")
        assert (status, read_tree()) == (1, {"a.m4b": b"old"})
        assert "File too large" in errors


@requires_ffmpeg
def test_signal_terminates_ffmpeg_and_deletes_temporary_files(tmp_path):
    (tmp_path / "a.m4b").write_bytes(b"old")
    command = [*COMMAND, "say", "The keeper never answers the sea. " * 1000, "-o", "a.m4b"]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, process_group=0
    ) as process:
        while process.poll() is None and not any(tmp_path.glob("*/audio.m4a")):
            time.sleep(0.02)
        process.terminate()
        errors = process.communicate()[1]
    assert (process.returncode, errors) == (128 + signal.SIGTERM, b"")
    assert read_tree(tmp_path) == {"a.m4b": b"old"}
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
