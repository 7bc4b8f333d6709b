"""The commands that print text: `read` and `voices`."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from typing import Any

from pixeltalk.audio.tags import normalize_tag_text
from pixeltalk.cli import inputs
from pixeltalk.cli.chapters import list_chapters, select_excerpt
from pixeltalk.cli.progress import warn_skipped
from pixeltalk.cli.streams import print_output
from pixeltalk.engines.registry import ENGINES, detect_engine
from pixeltalk.errors import InputError, OptionError
from pixeltalk.frontend import TextPipeline, create_no_words_error
from pixeltalk.model_store.download import create_origin
from pixeltalk.model_store.resolver import open_model
from pixeltalk.options import Options
from pixeltalk.request import Source, SynthesisRequest
from pixeltalk.text.words import Sentence, Skipped


def run_voices(arguments: Namespace) -> None:
    print_output("\n".join(create_origin(arguments.model, ENGINES).resolve_plan().voices))


def run_chapters(arguments: Namespace) -> None:
    for chapter in list_chapters(arguments, inputs.read_document(arguments)):
        print_output(f"{chapter.number}\t{normalize_tag_text(chapter.title)}")


def _create_reader(arguments: Namespace) -> Callable[[Source], Iterator[Sentence]]:
    """Opens none of the model's graphs."""
    lexicon = inputs.read_lexicon(arguments)
    options = Options(
        format=arguments.format, content=arguments.content, lexicon=lexicon, lang=arguments.lang
    )
    directory = open_model(arguments.model, ENGINES)
    profile = detect_engine(directory).import_engine().read_profile(directory)
    SynthesisRequest("", options, profile)  # validates the options before any input is read
    return lambda text: TextPipeline(SynthesisRequest(text, options, profile)).generate_sentences()


def _build_record(sentences: list[Sentence]) -> dict[str, Any]:
    words = [
        {"word": word.word, "start": word.start, "end": word.end, "phones": word.phones}
        for sentence in sentences
        for word in sentence.words
    ]
    result = {"spoken": " ".join(str(word["word"]) for word in words), "words": words}
    skipped = [span._asdict() for sentence in sentences for span in sentence.skipped]
    return {**result, "skipped": skipped} if skipped else result


def _parse_text_field(line: str) -> str:
    try:
        text = json.loads(line)["text"]
    except ValueError, KeyError, TypeError, RecursionError:
        text = None
    if not isinstance(text, str):
        raise InputError('expected JSON such as {"text": "Hello."}')
    return text


def run_read(arguments: Namespace) -> None:
    read_text = _create_reader(arguments)
    if arguments.jsonl:
        if arguments.chapters is not None:
            raise OptionError("--chapters cannot be combined with --jsonl")
        for number, line in inputs.read_lines(arguments):
            with inputs.label_line_errors(number):
                print_output(json.dumps(_build_record(list(read_text(_parse_text_field(line))))))
        return
    has_words = False
    skipped: list[Skipped] = []
    for sentence in read_text(select_excerpt(arguments, inputs.read_document(arguments))):
        warn_skipped(sentence.skipped)
        skipped = skipped or list(sentence.skipped)
        if sentence.words:
            has_words = True
            print_output(" ".join(word.word for word in sentence.words))
    if not has_words:
        raise create_no_words_error(skipped, arguments.lang or "en")
