"""The stated limits on input, all far above real use."""

from pixeltalk.errors import LimitError

MAX_CHARACTERS = 20_000_000
MAX_FILE_BYTES = 500_000_000  # an illustrated book; its pictures are never inflated
MAX_TEXT_BYTES = 50_000_000  # a text file, or the inflated text files of an EPUB or DOCX together
MAX_PDF_PAGE_COUNT = 20_000
MAX_PDF_PAGE_BYTES = 20_000_000  # the inflated content streams of one page, without images
MAX_PDF_EXPANSION = 100  # all parsed content streams, as a multiple of the file size
MAX_DEPTH = 512
MAX_PATH_LENGTH = 1000  # characters, inside an EPUB
MAX_PHONEME_LENGTH = 1000  # characters of one pronunciation
MAX_BREAK_SECONDS = 60


def check_size(subject: str, size: int, limit: int) -> None:
    if size > limit:
        raise LimitError(f"{subject} is larger than the limit of {limit // 1_000_000} MB")


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise LimitError(f"the markup is nested deeper than the limit of {MAX_DEPTH} elements")
