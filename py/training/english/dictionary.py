"""Builds the dictionary and the phrase table from CMUdict, misaki and the project's own lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from pixeltalk.text.characters import fold_accents
from pixeltalk.text.english.pronounce.dictionary import NO_CLASS, Entry, load_dictionary
from pixeltalk.text.english.pronounce.endings import add_ed, add_s
from pixeltalk.text.english.pronounce.readings import parse_reading
from pixeltalk.text.words import Phones
from training.english.cmudict import Pronunciations
from training.english.comparison import is_equivalent
from training.english.corpus import TaggedSentence
from training.english.misaki import select_additions, select_corrections
from training.english.readings import Reading, read_data_lines

_CODES = [chr(code) for code in range(ord("!"), ord("~") + 1) if chr(code) != NO_CLASS]


def _parse_phones(reading: str) -> Phones:
    # A trailing hyphen forces a respelling, so the dictionary being built is not used.
    (part,) = parse_reading(reading if "/" in reading else reading + "-")
    return part.phones


def _read_word_list(name: str) -> Iterator[tuple[str, Phones]]:
    for written, reading in (line.split(" = ") for line in read_data_lines(name)):
        yield written, _parse_phones(reading)


def _compute_word_classes(corpus: list[TaggedSentence]) -> dict[str, str]:
    """Return the one or two most frequent tags of each word that occurs in lower case."""
    lower: dict[str, Counter[str]] = defaultdict(Counter)
    capitals: Counter[str] = Counter()
    for text, tags in corpus:
        for match in re.finditer(r"\w+(?:'\w+)*", text.replace("’", "'")):
            if match[0].islower() or match[0].partition("'")[0] == "I":
                lower[match[0].lower()][tags.get(match.start(), "o")] += 1
            elif match.start():
                capitals[match[0].lower()] += 1 + 20 * match[0].isupper()
    return {
        word: "".join(tag for tag, count in tags.most_common(2) if count > 0.12 * tags.total())
        for word, tags in lower.items()
        if tags.total() > 0.05 * capitals[word] and tags.total() > (len(word) < 5)
    }


def _infer_verb_classes(phones: dict[str, Phones]) -> dict[str, str]:
    """Classify words listed with -ed and -ing as verbs, even if the corpus lacks them."""
    classes: dict[str, str] = {}
    for word, sound in phones.items():
        for stem in (word.removesuffix("e"), word + word[-1]):
            forms = {stem + "ed": "ed", stem + "ing": "g"}
            if len(word) > 3 and all(phones.get(form, ())[: len(sound)] == sound for form in forms):
                classes |= {word: "vn", word + "s": "zs", **forms}
    return classes


def _generate_inflections(readings: list[Reading]) -> Iterator[tuple[str, Phones]]:
    """Only the verb of a pair such as "record" takes -ed and -ing, and only the noun takes 's."""
    for reading in readings:
        word, phones = reading.word, reading.phones
        is_verb = reading.name.endswith("_vrb") and "v" in reading.tags and len(word) > 4
        if is_verb and not word.endswith("ent"):  # "fragmented" keeps the noun's stress
            doubled = word in ("permit", "rebel", "overlap", "transfer", "offset", "upset", "reset")
            stem = word + word[-1] if doubled else word.removesuffix("e")
            yield stem + "ed", add_ed(phones)
            yield stem + "ing", (*phones, "IH0", "NG")
        elif reading.name.endswith("nou") and "s" in reading.tags and len(word) > 5:
            yield word + "'s", add_s(phones)


def _replace_phones(phones: dict[str, Phones], word: str, sound: Phones) -> None:
    """Set the phones of `word`, and of its listed inflections that had its previous phones."""
    if previous := phones.get(word):
        # "penned" is a form of "pen" or "penn", not of "penne".
        stem = word if word[:-1] in phones else word.removesuffix("e")
        for form, inflect in ((word + "s", add_s), (word + "'s", add_s), (stem + "ed", add_ed)):
            if form in phones and is_equivalent(phones[form], inflect(previous)):
                phones[form] = inflect(sound)
    phones[word] = sound


def merge_phones(
    cmudict: Pronunciations, misaki: Mapping[str, Phones], readings: list[Reading]
) -> dict[str, Phones]:
    """Return the phones of the words of CMUdict and of the project's lists, which override it."""
    # The normalizer removes hyphens and periods before any lookup.
    phones = {word: first for word, (first, *_) in cmudict.items() if not re.search("[-.]", word)}
    homographs = {reading.word for reading in readings}
    for word, sound in chain(select_corrections(misaki, cmudict), _read_word_list("names.txt")):
        if word not in homographs:
            _replace_phones(phones, word.lower(), sound)
    phones.update(_generate_inflections(readings))
    return phones | {word.lower(): sound for word, sound in _read_word_list("supplement.txt")}


def assign_class_codes(phones: dict[str, Phones], corpus: list[TaggedSentence]) -> dict[str, str]:
    """Return the one-character word class of each common word."""
    classes = _compute_word_classes(corpus)
    frequent = [name for name, _ in Counter(classes.values()).most_common(len(_CODES))]
    nouns = {word: "n" for word, _ in _read_word_list("supplement.txt") if word.islower()}
    codes = dict(zip(sorted(frequent), _CODES, strict=False))
    return {
        word: codes.get(name) or codes.get(name[:1], NO_CLASS)
        for word, name in (nouns | _infer_verb_classes(phones) | classes).items()
    }


def read_class_codes(words: Iterable[str]) -> dict[str, str]:
    """Return the bundled dictionary's word classes, which context.bin was trained on."""
    return {word: entry.word_class for word in words if (entry := load_dictionary().get(word))}


def build_entries(
    phones: dict[str, Phones], class_codes: dict[str, str], misaki: Mapping[str, Phones]
) -> dict[str, Entry]:
    entries = {w: Entry(sound, class_codes.get(w, NO_CLASS)) for w, sound in phones.items()}
    return entries | {word: Entry(sound) for word, sound in select_additions(misaki, entries)}


def build_phrase_table() -> dict[str, str]:
    """Return phrases.txt in the format that `pronounce.phrases` documents."""
    lines: dict[str, list[str]] = defaultdict(list)
    entries = [line.split(" = ") for line in read_data_lines("phrases.txt")]
    for phrase, reading in sorted(entries, key=lambda entry: -entry[0].count(" ")):
        words = phrase.lower().split()
        items = (
            word if part == "_" else " ".join((word, *_parse_phones(part)))
            for word, part in zip(words, reading.split(), strict=True)
        )
        lines[fold_accents(words[-1])].append(",".join(items))
    return {word: ";".join(phrases) for word, phrases in sorted(lines.items())}
