"""`say --each-line`: one numbered clip for each line that is not blank."""

from argparse import Namespace

from pixeltalk.cli import inputs
from pixeltalk.cli.clip_directory import CHECKSUM_FILE, get_clip_stem, open_clip_directory
from pixeltalk.cli.clips import ClipLayout, parse_clip, write_clips
from pixeltalk.cli.collisions import check_collisions
from pixeltalk.options import Options
from pixeltalk.speaker import load


def say_each_line(arguments: Namespace, options: Options) -> None:
    layout = ClipLayout(arguments)
    lines = {get_clip_stem(index): line for index, line in enumerate(inputs.read_lines(arguments))}
    output_paths = [*layout.list_paths(lines), layout.directory / CHECKSUM_FILE]
    check_collisions(inputs.list_input_paths(arguments), output_paths)
    speaker = load(arguments.model, arguments.voice)
    speaker.create_request("", options)  # an invalid option is not an error of the first line
    clips = [parse_clip(speaker, stem, *line, options) for stem, line in lines.items()]
    with open_clip_directory(layout.directory) as directory:
        write_clips(speaker, clips, layout, directory.open_file)
