"""Training sentences, tagged by spaCy's small English model."""

import csv
import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class LabeledSentence(NamedTuple):
    """A sentence, the offset of its homograph, and the name of the correct reading."""

    text: str
    start: int
    reading: str


class TaggedSentence(NamedTuple):
    text: str
    tags: dict[int, str]  # by offset: a letter of context.TAGS, or "o" for any other part of speech


_PENN = dict(
    pair.split("=")
    for pair in """NN=n NNS=s NNP=p NNPS=p JJ=a JJR=a JJS=a RB=r RBR=r VB=v VBP=v VBZ=z VBD=d VBN=e
    VBG=g""".split()
)


def read_wikipedia(path: Path) -> list[LabeledSentence]:
    """Read WikipediaHomographData, converting its byte offsets to code points."""
    with path.open(encoding="utf-8", newline="") as file:
        return [
            LabeledSentence(text, len(text.encode()[: int(row["start"])].decode()), row["wordid"])
            for row in csv.DictReader(file, delimiter="\t")
            for text in [row["sentence"]]
        ]


def get_fold_index(text: str) -> int:
    """Return a fold from 0 to 9. Fold 0 is held out from training and tuning."""
    return zlib.crc32(text.encode()) % 10


def read_lines(paths: Iterable[Path]) -> list[str]:
    """Return the last tab-separated column of each line."""
    texts = (path.read_text("utf-8") for path in paths)
    return [line.rpartition("\t")[2] for text in texts for line in text.splitlines()]


def tag_sentences(sentences: list[str], cache: Path) -> list[TaggedSentence]:
    cached = json.loads(cache.read_bytes()) if cache.exists() else {}
    if missing := sorted(set(sentences) - cached.keys()):
        import spacy

        tagger = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
        for text, tokens in zip(missing, tagger.pipe(missing), strict=True):
            cached[text] = [(token.idx, token.tag_) for token in tokens]
        cache.write_text(json.dumps(cached))
    return [
        TaggedSentence(text, {start: _PENN.get(penn, "o") for start, penn in cached[text]})
        for text in sentences
    ]
