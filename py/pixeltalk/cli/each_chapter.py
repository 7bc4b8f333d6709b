"""`say --each-chapter`: one tagged file for each chapter."""

import re
from argparse import Namespace

from pixeltalk.audio.tags import normalize_tag_text
from pixeltalk.cli import inputs
from pixeltalk.cli.chapters import build_book_tags, list_chapters, select_chapters
from pixeltalk.cli.clips import Clip, ClipLayout, write_clips
from pixeltalk.cli.collisions import check_collisions
from pixeltalk.cli.outputs import open_output_directory
from pixeltalk.cli.progress import print_warning, warn_skipped
from pixeltalk.documents.excerpt import ChapterSpan, Excerpt
from pixeltalk.options import Options
from pixeltalk.speaker import Speaker, load
from pixeltalk.text.events import Skipped

_MAX_TITLE_BYTES = 120  # of a file name, which most file systems limit to 255


def _format_stem(chapter: ChapterSpan, digit_count: int) -> str:
    """A name that sorts in reading order, and is valid on Windows and on FAT media too."""
    title = normalize_tag_text(re.sub(r'[<>:"/\\|?*]', " ", chapter.title))
    title = title.encode()[:_MAX_TITLE_BYTES].decode(errors="ignore")
    return f"{chapter.number:0{digit_count}} {title}".rstrip(". ")


def _check_for_words(speaker: Speaker, chapter: ChapterSpan, clip: Clip) -> bool:
    """Whether `clip` has a word. If not, its skipped text and its omission are reported."""
    skipped: list[Skipped] = []
    for sentence in speaker.read(clip.document, **clip.options):
        if sentence.words:
            return True
        skipped += sentence.skipped
    warn_skipped(skipped)
    print_warning(f"chapter {chapter.number} has no words, so it has no file")
    return False


def say_each_chapter(arguments: Namespace, options: Options) -> None:
    layout, document = ClipLayout(arguments, "mp3"), inputs.read_document(arguments)
    book_tags = build_book_tags(arguments, document)
    digit_count = max(len(str(list_chapters(arguments, document)[-1].number)), 2)
    clips = {
        chapter: Clip(
            _format_stem(chapter, digit_count),
            Excerpt(document, [chapter]),
            options | {"start": chapter.start, "end": chapter.end},
            chapter.end - chapter.start,
            tags=book_tags._replace(title=chapter.title, track_number=chapter.number),
        )
        for chapter in select_chapters(arguments, document)
    }
    output_paths = layout.list_paths(clip.stem for clip in clips.values())
    check_collisions(inputs.list_input_paths(arguments), output_paths)
    speaker = load(arguments.model, arguments.voice)
    spoken_clips = [
        clip for chapter, clip in clips.items() if _check_for_words(speaker, chapter, clip)
    ]
    with open_output_directory(layout.directory) as transaction:
        write_clips(speaker, spoken_clips, layout, transaction.open_file)
