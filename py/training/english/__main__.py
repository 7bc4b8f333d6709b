"""Rebuilds models/english: `python -m training.english --help`."""

import argparse
import hashlib
import json
from pathlib import Path

import torch

from pixeltalk.text.english.pronounce.dictionary import (
    DATA_DIRECTORY,
    Entry,
    load_dictionary,
    pack_dictionary,
)
from pixeltalk.text.english.pronounce.weights import dump_arrays
from training.english import context, dictionary, g2p, homographs
from training.english.cmudict import read_cmudict
from training.english.corpus import (
    LabeledSentence,
    TaggedSentence,
    get_fold_index,
    read_lines,
    read_wikipedia,
    tag_sentences,
)
from training.english.misaki import read_misaki
from training.english.readings import (
    Reading,
    group_candidates,
    load_readings,
    read_everyday_sentences,
)

_CMUDICT = "CMUdict (Carnegie Mellon University; BSD-2-Clause, LICENSE-CMUdict.txt)"
_MISAKI = "misaki 0.9.4's us_gold.json (hexgrad; Apache-2.0)"
_HOMOGRAPHS = "WikipediaHomographData (Google; Apache-2.0)"
_TAGGED = "Common Voice, LJSpeech and Wikipedia sentences, tagged by spaCy's en_core_web_sm (MIT)"
_ORIGINS = {
    "dictionary.bin": f"{_CMUDICT}, {_MISAKI}, a supplement, and word classes from {_TAGGED}",
    "phrases.json": "pixeltalk's model-labelled list of phrases",
    "guesser.bin": f"Trained on {_CMUDICT}",
    "context.bin": f"Trained on {_TAGGED}, and on {_HOMOGRAPHS}",
    "homographs.json": f"Readings from {_HOMOGRAPHS} and {_CMUDICT}; trained like context.bin",
}


def gather_examples(
    corpus: list[TaggedSentence], labeled: list[LabeledSentence], readings: list[Reading]
) -> tuple[list[tuple[context.Token, str]], list[homographs.Example]]:
    """Return the part-of-speech examples and the homograph examples."""
    forms = group_candidates(readings)
    reading_ids = {reading.name: index for index, reading in enumerate(readings)}
    known = {(text, start): reading_ids[name] for text, start, name in labeled}
    tagged, examples = [], []
    for text, tags in corpus:
        for token in context.iterate_tokens(text):
            start, options = token.word.start, forms.get(token.word.word)
            if options and (text, start) in known:
                examples.append(homographs.Example(token, known[text, start]))
            else:
                tagged.append((token, tags.get(start, "o")))
                examples += homographs.infer_label(token, tags, options) if options else ()
    return tagged, examples


def write_manifest() -> None:
    files = {}
    for name, origin in _ORIGINS.items():
        digest = hashlib.sha256((DATA_DIRECTORY / name).read_bytes()).hexdigest()
        files[name] = {"sha256": digest, "origin": origin}
    manifest = {"format": 1, "language": "en-US", "license": "Apache-2.0 AND BSD-2-Clause"}
    content = json.dumps(manifest | {"files": files}, indent=2)
    (DATA_DIRECTORY / "manifest.json").write_text(content + "\n")


def write_dictionary(entries: dict[str, Entry]) -> None:
    (DATA_DIRECTORY / "dictionary.bin").write_bytes(pack_dictionary(entries))
    table = json.dumps(dictionary.build_phrase_table(), separators=(",", ":"))
    (DATA_DIRECTORY / "phrases.json").write_text(table)
    load_dictionary.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.english", description=__doc__)
    add = parser.add_argument
    add("--cmudict", type=Path, required=True, help="the file cmudict.dict")
    add("--misaki", type=Path, required=True, help="the file us_gold.json")
    add("--homographs", type=Path, required=True, help="a directory with train.tsv and wordids.tsv")
    add("--text", type=Path, nargs="+", help="files of one sentence a line; retrains the models")
    add("--cache", type=Path, help="a directory for tags and checkpoints; required with --text")
    args = parser.parse_args()
    if args.text and not args.cache:
        parser.error("--text requires --cache")

    cmudict, readings = read_cmudict(args.cmudict), load_readings(args.homographs / "wordids.tsv")
    misaki = read_misaki(args.misaki)
    phones = dictionary.merge_phones(cmudict, misaki, readings)
    if not args.text:
        class_codes = dictionary.read_class_codes(phones)
        write_dictionary(dictionary.build_entries(phones, class_codes, misaki))
        write_manifest()
        return

    args.cache.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    arrays = g2p.train_g2p(cmudict, args.cache / "guesser.pt", g2p.EPOCH_COUNT)
    (DATA_DIRECTORY / "guesser.bin").write_bytes(dump_arrays(arrays))

    rows = read_wikipedia(args.homographs / "train.tsv")
    labeled = [row for row in rows if get_fold_index(row.text)]
    labeled += read_everyday_sentences()
    sentences = dict.fromkeys([*(row.text for row in labeled), *read_lines(args.text)])
    corpus = tag_sentences(list(sentences), args.cache / "tags.json")
    class_codes = dictionary.assign_class_codes(phones, corpus)
    write_dictionary(dictionary.build_entries(phones, class_codes, misaki))

    tagged, examples = gather_examples(corpus, labeled, readings)
    table, arrays = homographs.train_classifier(context.train_tagger(tagged), readings, examples)
    (DATA_DIRECTORY / "homographs.json").write_text(json.dumps(table, separators=(",", ":")))
    (DATA_DIRECTORY / "context.bin").write_bytes(dump_arrays(arrays))
    write_manifest()


if __name__ == "__main__":
    main()
