"""Measures article selection on the test pages of Mozilla's Readability.

    python tests/bench/articles.py READABILITY/test/test-pages [--split test] [--verbose]

Each page's `expected.html` is the reference. Words are compared as multisets:

- recall: the fraction of the reference's words that are spoken. The reference is parsed like a
  book, so its notes, citation numbers and code do not count. `raw recall` counts notes too.
- noise: the fraction of the spoken words that are in neither the reference nor its title, byline
  and excerpt, which Readability returns separately.

A seeded third of the pages is the test split: do not tune on it.
"""

import argparse
import json
import random
import re
from collections import Counter
from pathlib import Path
from statistics import mean, median

from pixeltalk.documents import parse
from pixeltalk.documents.extracted import ExtractedDocument
from pixeltalk.documents.html.parser import TextExtractor
from pixeltalk.text.events import Run


def count_words(text):
    return Counter(re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.lower()))


def count_spoken_words(document):
    parts = (event.text if isinstance(event, Run) else " " for event in document.events())
    return count_words("".join(parts))


def split_pages(directory):
    pages = sorted(path.parent for path in directory.glob("*/source.html"))
    test_pages = set(random.Random(0).sample(pages, len(pages) // 3))
    return {"development": sorted(set(pages) - test_pages), "test": sorted(test_pages)}


def read_reference(page):
    """Return the word counts of the article, of the article with notes, and of its metadata."""
    html = (page / "expected.html").read_text()
    metadata = json.loads((page / "expected-metadata.json").read_text())
    return (
        count_spoken_words(ExtractedDocument(TextExtractor("article").extract_blocks(html))),
        count_spoken_words(parse(html, "html", "all")),
        count_words(" ".join(metadata.get(key) or "" for key in ("title", "byline", "excerpt"))),
    )


def compare_words(spoken, article, with_notes, metadata):
    """Return the numerator and denominator of each metric."""
    return {
        "recall": ((spoken & article).total(), article.total()),
        "raw recall": ((spoken & with_notes).total(), with_notes.total()),
        "noise": ((spoken - (article | with_notes) - metadata).total(), spoken.total()),
    }


def print_summary(results):
    for metric in ("recall", "raw recall", "noise"):
        pairs = [result[metric] for result in results if result[metric][1]]
        ratios = [count / total for count, total in pairs]
        pooled = sum(count for count, _ in pairs) / sum(total for _, total in pairs)
        print(
            f"  {metric}: pooled {pooled:.1%}, mean {mean(ratios):.1%}, median {median(ratios):.1%}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path)
    parser.add_argument("--split", choices=("development", "test"), default="development")
    parser.add_argument("--content", choices=("article", "all"), default="article")
    parser.add_argument("--verbose", action="store_true", help="print each page's counts")
    arguments = parser.parse_args()
    results = []
    for page in split_pages(arguments.directory)[arguments.split]:
        document = parse((page / "source.html").read_text(), "html", arguments.content)
        results.append(compare_words(count_spoken_words(document), *read_reference(page)))
        if arguments.verbose:
            print(page.name, results[-1])
    print(f"{arguments.split}: {len(results)} pages")
    print_summary(results)


if __name__ == "__main__":
    main()
