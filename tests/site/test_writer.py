import hashlib
import json

import pytest

from pixeltalk.errors import InputError
from pixeltalk.site.cache import read_files, write_files
from pixeltalk.site.writer import RECORD_FILE, write_site

pytestmark = pytest.mark.native


def read_contents(directory):
    return {path: content for path, content in read_files(directory).items() if path != RECORD_FILE}


def test_rebuild_modifies_only_generated_files(tmp_path):
    user_files = {"CNAME": b"example.org", "assets/photo.png": b"photo"}
    write_files(tmp_path, user_files)
    write_site(tmp_path, {"index.html": b"1", "assets/a-1.gz": b"a", "edited.css": b"ours"})
    write_files(tmp_path, {"edited.css": b"theirs now"})
    rebuilt = {"index.html": b"2", "assets/a-2.gz": b"a"}
    write_site(tmp_path, rebuilt)
    assert read_contents(tmp_path) == user_files | rebuilt | {"edited.css": b"theirs now"}


@pytest.mark.parametrize("built_before", [False, True])
def test_conflicting_user_file_aborts_the_build(tmp_path, built_before):
    if built_before:
        write_site(tmp_path, {"index.html": b"1"})
    write_files(tmp_path, {"index.html": b"my home page"})
    with pytest.raises(InputError, match=r"index\.html"):
        write_site(tmp_path, {"a.js": b"a", "index.html": b"2"})
    assert read_contents(tmp_path) == {"index.html": b"my home page"}


def test_interrupted_build_can_be_repeated(tmp_path):
    (tmp_path / "b.js").mkdir()
    with pytest.raises(OSError):
        write_site(tmp_path, {"a.js": b"1", "b.js": b"1"})
    write_site(tmp_path, {"a.js": b"2"})
    assert read_contents(tmp_path) == {"a.js": b"2"}


def test_record_paths_outside_the_directory_are_ignored(tmp_path):
    record = {"format": 1, "files": [["../notes", hashlib.sha256(b"mine").hexdigest()]]}
    write_files(tmp_path, {"notes": b"mine", f"site/{RECORD_FILE}": json.dumps(record).encode()})
    write_site(tmp_path / "site", {})
    assert (tmp_path / "notes").exists()


@pytest.mark.parametrize("record", [b"", b"[]", b'{"format": 2, "files": []}'])
def test_corrupt_record_is_an_error(tmp_path, record):
    write_files(tmp_path, {RECORD_FILE: record})
    with pytest.raises(InputError, match=RECORD_FILE):
        write_site(tmp_path, {})
