"""The commands that build the site: `site` and `serve`."""

import tempfile
from argparse import Namespace
from pathlib import Path

import pixeltalk.site


def run_site(arguments: Namespace) -> None:
    pixeltalk.site.build_site(arguments.directory, model=arguments.model, space=arguments.space)


def run_serve(arguments: Namespace) -> None:
    with tempfile.TemporaryDirectory(prefix="pixeltalk-") as temporary_directory:
        directory = arguments.directory or Path(temporary_directory)
        pixeltalk.site.build_site(directory, model=arguments.model)
        pixeltalk.site.serve(directory, arguments.port)
