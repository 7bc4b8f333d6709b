"""The commands that write audio: `say` and `vocode`."""

from argparse import Namespace
from contextlib import ExitStack
from functools import partial

import numpy as np

from pixeltalk.audio.subtitles import SUBTITLE_FORMATS, Subtitles
from pixeltalk.audio.writers import AUDIO_FORMATS, get_file_format
from pixeltalk.cli import inputs
from pixeltalk.cli.chapters import select_chapters, select_excerpt
from pixeltalk.cli.collisions import check_collisions
from pixeltalk.cli.outputs import get_audio_format, open_audio, write_chunks
from pixeltalk.cli.progress import open_progress_bar
from pixeltalk.errors import InputError, OptionError
from pixeltalk.options import Options
from pixeltalk.speaker import load
from pixeltalk.transaction import FileTransaction
from pixeltalk.vocoders.opus_features import FEATURE_COUNT, SAMPLE_RATE


def run_say(arguments: Namespace) -> None:
    options = Options(
        speed=arguments.speed,
        pitch=arguments.pitch,
        intonation=arguments.intonation,
        lang=arguments.lang,
        vocoder=arguments.vocoder,
        steps=arguments.steps,
        seed=arguments.seed,
        silence=arguments.silence,
        format=arguments.format,
        content=arguments.content,
        lexicon=inputs.read_lexicon(arguments),
        batch=True,
    )
    if arguments.chapters is not None and (arguments.each_line or arguments.script is not None):
        raise OptionError("--chapters cannot be combined with --each-line or --script")
    if arguments.each_line:
        from pixeltalk.cli.each_line import say_each_line

        say_each_line(arguments, options)
    elif arguments.each_chapter:
        from pixeltalk.cli.each_chapter import say_each_chapter

        say_each_chapter(arguments, options)
    elif arguments.script is not None:
        from pixeltalk.cli.script import say_script

        say_script(arguments, options)
    else:
        _say_document(arguments, options)


def _say_document(arguments: Namespace, options: Options) -> None:
    # Validate the input and the output paths before any model download.
    if arguments.audio_format is not None:
        raise OptionError("--audio-format needs --each-line, --each-chapter or --script")
    input_paths = inputs.list_input_paths(arguments)
    check_collisions(input_paths, [arguments.output, arguments.marks])
    document = inputs.read_document(arguments)
    audio_format = get_audio_format(arguments.output, (*AUDIO_FORMATS, "m4b"))
    marks_format = arguments.marks and get_file_format(arguments.marks, SUBTITLE_FORMATS)
    excerpt, audiobook = select_excerpt(arguments, document), None
    if arguments.chapters is not None:
        chapters = select_chapters(arguments, document)
        options["start"], options["end"] = chapters[0].start, chapters[-1].end
    if audio_format == "m4b":
        from pixeltalk.cli.audiobook import Audiobook

        audiobook = Audiobook(arguments, document)
    speaker, marks = load(arguments.model, arguments.voice), None
    with FileTransaction() as transaction, ExitStack() as stack:
        options["on_progress"] = partial(stack.enter_context(open_progress_bar()), 0)
        if marks_format:
            marks_file = stack.enter_context(transaction.open_file(arguments.marks))
            marks = Subtitles(marks_format, excerpt), marks_file
        chunks = speaker.stream(excerpt, **options)
        if audiobook:
            chunks = audiobook.record_chapter_times(chunks)
        open_output = audiobook.open_audio if audiobook else open_audio
        write = stack.enter_context(open_output(transaction, arguments.output, speaker.sample_rate))
        write_chunks(chunks, write, marks)


def run_vocode(arguments: Namespace) -> None:
    content = inputs.read_bytes(arguments.features)
    if len(content) % (4 * arguments.width):
        raise InputError(
            f"{arguments.features} has {len(content)} bytes, "
            f"which is not whole frames of --width={arguments.width} float32 values"
        )
    check_collisions([arguments.features, arguments.after], [arguments.output])
    features = np.frombuffer(content, "<f4").reshape(-1, arguments.width)[:, :FEATURE_COUNT]
    speaker, after = load(arguments.model), None
    if arguments.after:
        from pixeltalk.audio.resample import read_last_second

        after = read_last_second(arguments.after, SAMPLE_RATE)
    with (
        FileTransaction() as transaction,
        open_audio(transaction, arguments.output, SAMPLE_RATE) as write,
    ):
        write(speaker.vocode(features, vocoder=arguments.vocoder, after=after))
