"""Runs in Pyodide, whose bytecode no other Python can make: each directory's .py become .pyc."""

import py_compile
import sys
from pathlib import Path

for directory in map(Path, sys.argv[1:]):
    for source in list(directory.rglob("*.py")):
        py_compile.compile(
            str(source),
            cfile=f"{source}c",
            dfile=str(source.relative_to(directory)),
            doraise=True,
            optimize=2,  # docstrings are a third of the download
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )
        source.unlink()
