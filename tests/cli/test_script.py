"""`say --script`."""

import csv
import io
import json
import random
from pathlib import Path

import pytest
import soundfile

import pixeltalk
from cli.test_outputs import read_tree

pytestmark = pytest.mark.native


def parse_rows(text):
    from pixeltalk.cli.script_table import parse_script

    return [(row.id, row.text, row.options) for row in parse_script(text)]


def test_rows_override_the_command_line_options(run_cli):
    voice = pixeltalk.load().voices[1]
    table = (
        f'ID;Voice;Text;Speed;Notes\r\nguard.1;{voice};"Halt; stop!";1,5;x\r\n;;;;\r\n007;;Go.\r\n'
    )
    Path("a.csv").write_text(table, "utf-8-sig", newline="")
    status, _, errors = run_cli("say", "--script", "a.csv", "-o", "out", "--speed", "2")
    assert (status, errors) == (0, "pixeltalk: ignored columns: 'notes'\n")
    tree = read_tree("out")
    assert tree.keys() == {"guard.1.wav", "guard.1.json", "007.wav", "007.json"}
    expected = run_cli("say", "Halt; stop!", "--voice", voice, "--speed", "1.5", "-o", "-")[1]
    assert tree["guard.1.wav"] == expected
    assert tree["007.wav"] == run_cli("say", "Go.", "--speed", "2", "-o", "-")[1]
    assert [word["start"] for word in json.loads(tree["guard.1.json"])["words"]] == [0, 6]


def test_audio_and_marks_formats(run_cli):
    arguments = "say --script - -o out --audio-format ogg --marks vtt".split()
    assert run_cli(*arguments, stdin="text\tid\nCafé.\ta".encode("utf-16"))[0] == 0
    assert soundfile.info("out/a.ogg").format == "OGG"
    assert "Café." in Path("out/a.vtt").read_text()


@pytest.mark.parametrize(
    "text",
    [
        'sep=;\nid;text;pitch\na;"Hi, ""you""";-1,5',
        'Act one,,\n,,\n Pitch , ID , Text,,\n−1.5, a , "Hi, ""you""",,\n Pitch , ID , Text,,\n',
        'id\ttext\tpitch\n# scene 1\na\tHi, "you"\t-1.5\nb\t\t\n',
    ],
)
def test_spreadsheet_variants(text):
    assert parse_rows(text) == [("a", 'Hi, "you"', {"pitch": -1.5})]


def test_written_csv_round_trips():
    rng = random.Random(0)
    for _ in range(200):
        texts = [f"a{''.join(rng.choices(',;\t|"\n x', k=8))}z" for _ in range(3)]
        file, quoting = io.StringIO(), rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        writer = csv.writer(
            file, delimiter=rng.choice(",;\t|"), quoting=quoting, lineterminator="\n"
        )
        writer.writerows([("id", "text"), *enumerate(texts)])
        assert parse_rows(file.getvalue()) == [(str(i), text, {}) for i, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("a,Pia,Hi", "no header row"),
        ("id,text", "no words"),
        ("id,text,Text\na,b,c", "two text columns"),
        ('id,text\na,"Hi\nthere"\nA,Hi', "line 4: id 'A' duplicates that of line 2"),
        ("id,text\n../a,Hi", "line 2: id '../a' is not a valid file name"),
        ("id,text\n,Hi", "line 2: id is empty"),
        (f"id,text\n{'é' * 101},Hi", "line 2: id is longer"),
        ("id,text\na,Hi, you", "line 2: the row has 3 cells"),
        ("id,voice,text\na,Hi", "line 2: the row has 2 cells"),
        ('id,text\na,"Hi\nb,Bye', "line 2: invalid CSV"),
        ("id,text,voice\na,Hi\nb,Hi,Nobody", "line 3: unknown voice 'Nobody'"),
        ("id,text,speed\na,Hi,fast", "line 2: speed must be a number"),
        ("id,text,speed\na,Hi,nan", "line 2: speed must be a number from"),
        ("id,text\na,你好", "line 2: the text cannot be read"),
    ],
)
def test_invalid_script_writes_nothing(run_cli, table, cause):
    status, _, errors = run_cli("say", "--script", "-", "-o", "out", stdin=table.encode())
    assert (status, read_tree()) == (1, {})
    assert cause in errors


def test_script_is_not_overwritten_by_its_marks(run_cli):
    Path("a.json").write_text("id,text\na,Hi")
    status, _, errors = run_cli("say", "--script", "a.json", "-o", ".")
    assert (status, read_tree()) == (1, {"a.json": b"id,text\na,Hi"})
    assert "is the same file as" in errors
