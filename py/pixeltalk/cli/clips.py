"""Parallel synthesis into a directory, for --each-line, --each-chapter and --script."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path
from threading import Event
from typing import BinaryIO, NamedTuple

from pixeltalk import hosts
from pixeltalk.audio.subtitles import SUBTITLE_FORMATS, Subtitles
from pixeltalk.audio.tags import Tags
from pixeltalk.audio.writers import AUDIO_FORMATS, encode_audio, get_file_format
from pixeltalk.cli import inputs
from pixeltalk.cli.outputs import write_chunks
from pixeltalk.cli.progress import open_progress_bar, print_warning
from pixeltalk.documents import Document, parse
from pixeltalk.engines.timeline import Timeline
from pixeltalk.errors import OptionError
from pixeltalk.frontend import create_no_words_error
from pixeltalk.options import Options
from pixeltalk.speaker import Speaker
from pixeltalk.speech import Chunk

_SILENT_CLIP_SECONDS = 0.5


class Clip(NamedTuple):
    stem: str  # the file name without its extension
    document: Document
    options: Options
    length: int  # characters to synthesize
    has_words: bool = True
    line_number: int | None = None  # in the input, where blank lines count
    tags: Tags | None = None


class ClipLayout:
    """The validated output directory and file formats."""

    def __init__(
        self, arguments: Namespace, audio_format: str = "wav", marks_format: str | None = None
    ) -> None:
        """`audio_format` and `marks_format` are the defaults of their options."""
        if arguments.output == "-":
            raise OptionError("--each-line, --each-chapter and --script need a directory for -o")
        self.directory = Path(arguments.output)
        self.audio_format: str = (arguments.audio_format or audio_format).lower().lstrip(".")
        if self.audio_format not in AUDIO_FORMATS:
            formats = ", ".join(AUDIO_FORMATS)
            raise OptionError(f"--audio-format must be one of {formats}; got {self.audio_format!r}")
        self.marks_format = marks_format
        if arguments.marks:  # only its format counts: "marks.json", ".json" and "json" are alike
            name = f"marks.{Path(arguments.marks).name}"
            self.marks_format = get_file_format(name, SUBTITLE_FORMATS)

    def get_path(self, stem: str, extension: str) -> Path:
        return self.directory / f"{stem}.{extension}"

    def list_paths(self, stems: Iterable[str]) -> list[Path]:
        extensions = list(filter(None, (self.audio_format, self.marks_format)))
        return [self.get_path(stem, extension) for stem in stems for extension in extensions]


def parse_clip(speaker: Speaker, stem: str, line_number: int, text: str, options: Options) -> Clip:
    """Validate `text` and `options`. Errors and warnings name `line_number`."""
    with inputs.label_line_errors(line_number):
        document = parse(text, options.get("format"), options.get("content"))
        sentences = list(speaker.read(document, **options))
        has_words = any(sentence.words for sentence in sentences)
        skipped = [span for sentence in sentences for span in sentence.skipped]
        # Silence is a valid clip for punctuation or an emoji, but not for words in another script.
        if not has_words and any(char.isalnum() for span in skipped for char in span.text):
            raise create_no_words_error(skipped, speaker.create_request("", options).options.lang)
    return Clip(stem, document, options, len(document.text), has_words, line_number=line_number)


def _generate_silence(speaker: Speaker, clip: Clip) -> Iterator[Chunk]:
    """The pauses and marks of a clip without words, padded to `_SILENT_CLIP_SECONDS`."""
    print_warning(f"line {clip.line_number} has no words, so its clip is silent")
    timeline, pause_seconds = Timeline(speaker.sample_rate, speaker.abilities.estimated), 0.0
    for sentence in speaker.read(clip.document, **clip.options):
        timeline.begin_sentence(sentence)
        yield from timeline.end_sentence(sentence)
        pause_seconds += sentence.pause
    yield from timeline.emit_silence(max(_SILENT_CLIP_SECONDS - pause_seconds, 0))


def write_clips(
    speaker: Speaker,
    clips: list[Clip],
    layout: ClipLayout,
    open_file: Callable[[Path], AbstractContextManager[BinaryIO]],
) -> None:
    if not any(clip.has_words for clip in clips):
        raise create_no_words_error([])
    # A slow model already uses every core for one clip.
    thread_count = 1 if speaker.profile.is_slow else hosts.current().cores
    total_length = sum(clip.length for clip in clips)
    cancelled = Event()

    def update_progress(index: int, fraction: float) -> None:
        if cancelled.is_set():
            raise CancelledError
        update_bar(index, fraction * clips[index].length * len(clips) / total_length)

    def generate_chunks(index: int, clip: Clip) -> Iterable[Chunk]:
        if not clip.has_words:
            update_progress(index, 1)
            return _generate_silence(speaker, clip)
        options = clip.options.copy()
        options["on_progress"] = partial(update_progress, index)
        # Clips already run in parallel, so only a disproportionately long one is batched.
        options["batch"] = clip.length * thread_count > total_length or thread_count == 1
        return speaker.stream(clip.document, **options)

    def write_clip(index: int, clip: Clip) -> None:
        with ExitStack() as stack:
            marks = None
            if marks_format := layout.marks_format:
                file = stack.enter_context(open_file(layout.get_path(clip.stem, marks_format)))
                marks = Subtitles(marks_format, clip.document), file
            file = stack.enter_context(open_file(layout.get_path(clip.stem, layout.audio_format)))
            encoder = encode_audio(file, speaker.sample_rate, layout.audio_format, clip.tags)
            write_chunks(generate_chunks(index, clip), stack.enter_context(encoder), marks)

    with open_progress_bar(len(clips)) as update_bar, ThreadPoolExecutor(thread_count) as pool:
        try:
            list(pool.map(write_clip, range(len(clips)), clips))
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
