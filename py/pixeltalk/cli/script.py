"""`say --script`: one clip, named by its id, for each row of a CSV file."""

from argparse import Namespace

from pixeltalk.cli import inputs
from pixeltalk.cli.clips import ClipLayout, parse_clip, write_clips
from pixeltalk.cli.collisions import check_collisions
from pixeltalk.cli.outputs import open_output_directory
from pixeltalk.cli.script_table import parse_script
from pixeltalk.errors import InputError
from pixeltalk.options import Options
from pixeltalk.speaker import load


def say_script(arguments: Namespace, options: Options) -> None:
    if arguments.text is not None or arguments.file is not None:
        raise InputError("--script cannot be combined with TEXT or -f FILE")
    layout = ClipLayout(arguments, marks_format="json")
    try:
        text = inputs.read_text(arguments.script, arguments)
    except InputError as error:
        raise InputError(f"--script takes a spreadsheet saved as CSV: {error}") from error
    rows = parse_script(text)
    output_paths = layout.list_paths(row.id for row in rows)
    check_collisions(inputs.list_input_paths(arguments), output_paths)
    speaker = load(arguments.model, arguments.voice)
    speaker.create_request("", options)  # an invalid option is not an error of the first row
    clips = [
        parse_clip(speaker, row.id, row.line_number, row.text, options | row.options)
        for row in rows
    ]
    with open_output_directory(layout.directory) as transaction:
        write_clips(speaker, clips, layout, transaction.open_file)
