import io
import sys

import pytest


@pytest.fixture
def run_cli(tmp_path, monkeypatch, capsysbinary):
    """A function that runs a command in an empty directory and returns (status, stdout, stderr)."""
    from pixeltalk.cli import main

    monkeypatch.chdir(tmp_path)

    def run_cli(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main(arguments)
        output, errors = capsysbinary.readouterr()
        return status, output, errors.decode()

    return run_cli
