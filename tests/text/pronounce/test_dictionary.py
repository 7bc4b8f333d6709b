import hashlib
import json
import random

from pixeltalk.text.english.pronounce.arpabet import PHONES
from pixeltalk.text.english.pronounce.dictionary import (
    DATA_DIRECTORY,
    Dictionary,
    Entry,
    load_dictionary,
    pack_dictionary,
)


def test_packed_lookup_matches_the_source_mapping():
    rng = random.Random(0)

    def generate_word():
        return "".join(rng.choices("ab'z", k=rng.randint(1, 7)))

    for size in (1, 31, 32, 33, 700):
        entries = {
            generate_word(): Entry(
                tuple(rng.choices(PHONES, k=rng.randint(1, 9))), rng.choice("-!~a")
            )
            for _ in range(size)
        }
        packed = Dictionary(pack_dictionary(entries))
        for probe in [*entries, *(generate_word() for _ in range(300)), "", "é", "\n"]:
            assert packed.get(probe) == entries.get(probe)


def test_bundled_dictionary_spans_cmudict():
    assert " ".join(load_dictionary().get("aardvark").phones) == "AA1 R D V AA2 R K"
    assert " ".join(load_dictionary().get("zywicki").phones) == "Z IH0 W IH1 K IY0"


def test_manifest_hashes_match_the_files():
    files = json.loads((DATA_DIRECTORY / "manifest.json").read_bytes())["files"]
    assert set(files) == {
        "dictionary.bin",
        "guesser.bin",
        "context.bin",
        "homographs.json",
        "phrases.json",
    }
    for name, record in files.items():
        assert hashlib.sha256((DATA_DIRECTORY / name).read_bytes()).hexdigest() == record["sha256"]
    assert (DATA_DIRECTORY / "guesser.bin").stat().st_size <= 500_000
