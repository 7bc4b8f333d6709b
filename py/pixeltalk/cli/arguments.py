"""The argument parser."""

from argparse import ArgumentParser
from pathlib import Path
from typing import NoReturn


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def _add_document_arguments(command: ArgumentParser) -> None:
    from pixeltalk.documents import CONTENTS  # deferred until signals are handled
    from pixeltalk.documents.registry import FORMATS

    suffixes = ", ".join(spec.suffixes[0] for spec in FORMATS.values())
    add = command.add_argument
    add("text", nargs="?", metavar="TEXT", help="plain text with light Markdown")
    add("-f", "--file", help=f"a document ({suffixes}); - is standard input")
    add("--format", help=f"{', '.join(FORMATS)} (default: by the file's extension)")
    add("--content", choices=CONTENTS, help="all includes menus and notes (default: article)")
    add("--lang", help="the text's language, where the model has several (default: en)")


def _add_text_arguments(command: ArgumentParser) -> None:
    _add_document_arguments(command)
    add = command.add_argument
    add("--chapters", metavar="LIST", help="numbers from `pixeltalk chapters`: 3-5, or 1,4,7-")
    add("--lexicon", type=Path, metavar="FILE", help="lines such as: Siobhan = shiv-AWN")


def _add_model_argument(command: ArgumentParser) -> None:
    sources = "pixel (bundled, the default), a directory, a URL or hf:OWNER/REPO[@REVISION]"
    command.add_argument("--model", help=sources)


def _add_audio_arguments(command: ArgumentParser, extensions: str) -> None:
    add = command.add_argument
    add("-o", "--output", required=True, help=f"{extensions}; - is standard output")
    _add_model_argument(command)


def build_parser() -> ArgumentParser:
    root = _Parser(prog="pixeltalk", description="Text to speech, for files and for web pages.")
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def add_command(name: str, module: str, summary: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(module=f"pixeltalk.cli.{module}_commands", function=f"run_{name}")
        return command

    say = add_command("say", "audio", "speak to a file")
    _add_text_arguments(say)
    _add_audio_arguments(say, ".wav, .flac, .ogg, .mp3 or .m4b (needs ffmpeg)")
    add = say.add_argument
    add("--voice", help="a name from `pixeltalk voices`")
    add("--vocoder", help="source-filter, fargan or fwgan (default: the model's first)")
    add("--speed", type=float, help="0.5 to 3 (default: 1); Supertonic has its own range")
    add("--pitch", type=float, metavar="SEMITONES", help="-12 to 12 (default: 0)")
    add("--intonation", type=float, help="pitch range, from 0 (monotone) to 2 (default: 1)")
    add("--steps", type=int, help="Supertonic's denoising steps: more is slower and clearer")
    add("--seed", type=int, help="Supertonic's random seed")
    add("--silence", type=float, metavar="SECONDS", help="between Supertonic's chunks of text")
    add("--marks", metavar="FILE", help="also write timings as .json, .vtt or .srt")
    clip_formats = "wav, flac, ogg or mp3, if -o is a directory (default: wav; mp3 for chapters)"
    add("--audio-format", metavar="FORMAT", help=clip_formats)
    add = say.add_mutually_exclusive_group().add_argument
    add("--each-line", action="store_true", help="-o is a directory: write 0001.wav, 0002.wav, ...")
    add("--each-chapter", action="store_true", help="-o is a directory: write tagged chapters")
    add("--script", metavar="FILE", help="-o is a directory: a CSV of id, voice and text")

    read = add_command("read", "text", "print the words that would be spoken")
    _add_text_arguments(read)
    _add_model_argument(read)
    add = read.add_argument
    add("--jsonl", action="store_true", help='for each line {"text": ...}, print words and phones')

    _add_document_arguments(add_command("chapters", "text", "list a document's chapters"))

    vocode = add_command("vocode", "audio", "turn Opus's features into audio")
    vocode.add_argument("features", metavar="FEATURES", help="raw float32; - is standard input")
    _add_audio_arguments(vocode, ".wav, .flac, .ogg or .mp3")
    add = vocode.add_argument
    add("--vocoder", help="fargan (the default) or fwgan")
    add("--width", type=int, choices=(20, 36), default=20, help="values a frame (default: 20)")
    add("--after", type=Path, metavar="WAV", help="audio to continue from, at any sample rate")

    _add_model_argument(add_command("voices", "text", "list the voices"))

    site = add_command("site", "site", "write the static site")
    site.add_argument("directory", type=Path, metavar="DIR")
    site.add_argument("--space", action="store_true", help="ready to upload as a static Space")
    _add_model_argument(site)

    serve = add_command("serve", "site", "build the site and serve it on this machine")
    serve.add_argument("directory", type=Path, nargs="?", metavar="DIR", help="keep the site here")
    serve.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: 8000)")
    _add_model_argument(serve)
    return root
