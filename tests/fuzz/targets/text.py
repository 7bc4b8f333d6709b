"""Documents, the text front end, lexicons and subtitles."""

import html
import json
import random
import re
import zipfile
from itertools import pairwise
from xml.sax.saxutils import escape, quoteattr

from documents import sample_book
from documents.support import archive, uncut
from engines.supertonic import support as supertonic
from fuzz import fragments
from fuzz.mutators import (
    choose_fragment,
    generate_character,
    generate_text,
    mutate_bytes,
    mutate_text,
    split_randomly,
)
from fuzz.runner import Target
from pixeltalk.audio.subtitles import SUBTITLE_FORMATS, Subtitles
from pixeltalk.documents import Scanner, decode, open_document, parse
from pixeltalk.documents.ipa import convert_ipa
from pixeltalk.frontend import read_sentences as generate_sentences
from pixeltalk.speech import WordMark
from pixeltalk.text.english.pronounce.arpabet import PHONES
from pixeltalk.text.english.pronounce.readings import parse_reading
from pixeltalk.text.events import Run
from pixeltalk.text.pronounce import Lexicon, respell

# Letters and digits that are intentionally not spoken.
_SILENT_TEXT = re.compile(r"\[[\d,–\- ]+\]|<3|[:;]-?[DPp]|\(s\)|['’]s|https?://")


def read_sentences(source, **options):
    return list(generate_sentences(source, **options))


def get_words(sentences):
    return [word for sentence in sentences for word in sentence.words]


def _get_word_spans(sentences):
    return [(word.word, word.start, word.end) for word in get_words(sentences)]


def _check_order(spans, text):
    assert all(0 <= span.start <= span.end <= len(text) for span in spans), "outside the text"
    assert all(a.start <= b.start and a.end <= b.end for a, b in pairwise(spans)), "out of order"


def _check_words(sentences, text):
    words = get_words(sentences)
    _check_order(words, text)
    _check_order([span for sentence in sentences for span in sentence.skipped], text)
    assert all(word.phones and set(word.phones) <= set(PHONES) for word in words), "invalid phones"


def check_document(document):
    text, events = document.text, list(document.events())
    runs = [event for event in events if isinstance(event, Run)]
    _check_order(runs, text)
    _check_order(document.blocks, text)
    assert all(0 <= chapter.start <= len(text) for chapter in document.chapters)
    assert "\n" not in document.title
    for run in runs:
        if len(run.text) == run.end - run.start > 1 and run.text.isalnum() and not run.phones:
            assert text[run.start : run.end] == run.text, "a run is not its source"
    for block in document.blocks[-1:]:
        rest = uncut(document.events(block.start))
        assert rest == uncut(events)[len(uncut(events)) - len(rest) :], "seeking changes the events"
    return events


def _create_scanner_target(format):
    def check(text):
        expected, scanner = check_document(parse(text, format)), Scanner(format)
        chunks = split_randomly(random.Random(len(text)), text)
        streamed = [*(event for chunk in chunks for event in scanner.feed(chunk)), *scanner.close()]
        assert uncut(streamed) == uncut(expected), "chunking changes the result"

    return Target(lambda rng: generate_text(rng, fragments.MARKDOWN), check, 300)


def _check_html(text):
    document = parse(text, "html")
    events = check_document(document)
    displayed = "".join(document.text[a:b] for kind, a, b in document.blocks if kind != "code")
    spoken = "".join(event.text for event in events if isinstance(event, Run))
    assert re.findall(r"\w", spoken) == re.findall(r"\w", displayed), (
        "displayed and spoken text differ"
    )


def _generate_marked_up_words(rng):
    """Numbered words among markup that hides nothing."""
    format = rng.choice([None, "text", "html"])
    if format == "html":
        hiding_markup = re.compile(
            r"<(?!/?(?:[abp]|div|[ou]l|li|d[td]|table|t[rd]|h\d|[bh]r|sup)>)"
        )
        marks = [token for token in fragments.HTML if not hiding_markup.search(token)]
    else:
        hiding_markup = re.compile(r"```|~~~|[`~]$|<[^bh/]|\]|\x1b")
        marks = [token for token in fragments.MARKDOWN if not hiding_markup.search(token)]
    gaps = ("".join(rng.choices(marks, k=rng.randint(0, 4))) for _ in range(12))
    return format, "".join(f"{gap} w{index}x " for index, gap in enumerate(gaps))


def _check_words_preserved(case):
    format, text = case
    spoken = "".join(e.text for e in parse(text, format).events() if isinstance(e, Run))
    assert re.findall(r"w\d+x", spoken) == re.findall(r"w\d+x", text), "words are lost"


def _generate_ssml_content(rng, depth):
    parts = []
    for _ in range(rng.randint(0, 3)):
        if not depth or rng.random() < 0.4:
            tokens = rng.choices(fragments.SSML_TEXT, k=rng.randint(1, 5))
            parts += (escape(token) if len(token) == 1 else token for token in tokens)
            continue
        name, attributes = rng.choice(list(fragments.SSML_ELEMENTS.items()))
        values = {
            key: "".join(rng.choices(tokens, k=rng.choice([1, 1, 1, 1, 2, 3])))
            for index, (key, tokens) in enumerate(attributes.items())
            if rng.random() < (0.3 if index else 0.97)
        }
        written = "".join(f" {key}={quoteattr(value)}" for key, value in values.items())
        parts.append(f"<{name}{written}>{_generate_ssml_content(rng, depth - 1)}</{name}>")
    return "".join(parts)


def _generate_ssml(rng):
    head = rng.choice(["", "", '\ufeff<?xml version="1.0" encoding="x"?>', "<!DOCTYPE speak>\r\n"])
    text = f"{head}<speak>{_generate_ssml_content(rng, 3)}</speak>"
    return mutate_text(rng, text, fragments.HTML) if rng.random() < 0.15 else text


def _check_ssml(text):
    document = parse(text, "ssml")
    check_document(document)
    _check_words(read_sentences(document), text)


def _generate_epub(rng):
    files = dict(sample_book.FILES)
    if rng.random() < 0.5:
        content = archive(files, rng.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]))
        return mutate_bytes(rng, content, [b"PK\1\2", b"PK\1\2", b"PK\3\4", b"PK\5\6"])
    name = rng.choice([name for name, content in files.items() if isinstance(content, str)])
    if rng.random() < 0.5:
        text = mutate_text(rng, files[name], fragments.HTML)
    else:
        value = rng.choice(re.findall(r'"[^"]*"', files[name]) or [""])
        other = quoteattr(generate_text(rng, [*fragments.ADDRESS, value.strip('"')], 3))
        text = files[name].replace(value, other, 1)
    return archive(files | {name: text.encode(errors="replace")})


def _generate_encoded_text(rng):
    text = generate_text(rng, fragments.PROSE + fragments.HTML)
    encoding = rng.choice("utf-8 utf-8-sig utf-16 utf-16-be utf-32 cp1252 cp1251 sjis".split())
    data = text.encode(encoding, "ignore")
    return mutate_bytes(rng, data) if rng.random() < 0.6 else data


def _check_decoding(data):
    text = decode(data)
    assert "\r" not in text and len(text.encode()) <= 4 * len(data)


def _generate_unicode_file(rng):
    """Return (text, encoding), for UTF-8 or an encoding with a byte order mark."""
    text = generate_text(rng, fragments.PROSE + fragments.MARKDOWN + ["BM", "ID3", "GIF89a", "~{"])
    text = "".join(item for item in text if item.isprintable() or item in "\n\t\f\xa0")
    return text, rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "utf-32"])


def _check_round_trip(case):
    text, encoding = case
    try:
        assert decode(text.encode(encoding)) == text, "decoded incorrectly"
    except ValueError as error:
        raise AssertionError(f"refused: {error}") from error


def _generate_prose(rng):
    return generate_text(rng, fragments.PROSE, rng.choice([5, 15, 40]))


def _check_prose(text):
    expected = read_sentences(text, format="text")
    _check_words(expected, text)
    chunks = split_randomly(random.Random(len(text)), text)
    assert _get_word_spans(read_sentences(iter(chunks), format="text")) == _get_word_spans(
        expected
    ), "chunking changes the result"
    spans = [item for sentence in expected for item in (*sentence.words, *sentence.skipped)]
    covered = {index for span in spans for index in range(span.start, span.end)}
    covered.update(index for match in _SILENT_TEXT.finditer(text) for index in range(*match.span()))
    missing = [match for match in re.finditer("[a-zA-Z0-9]", text) if match.start() not in covered]
    assert not missing, f"{missing[0][0]!r} is lost"


def _check_supertonic_text(text):
    lang = ("en", "es", "ko", "ja", "ru")[len(text) % 5]
    expected = supertonic.sentences(text, lang, 3)
    _check_order(get_words(expected), text)
    chunks = split_randomly(random.Random(len(text)), text)
    assert _get_word_spans(supertonic.sentences(iter(chunks), lang, 3)) == _get_word_spans(
        expected
    ), "chunking changes the result"
    for passage in supertonic.passages(text, lang, 3):
        assert 0 < len(passage.text) <= 330 and passage.style.rate == 1
        supertonic.ALPHABETS[3].encode([passage.text], lang)


def _generate_lexicon(rng):
    if rng.random() < 0.3:
        return generate_text(rng, fragments.LEXICON)
    written = (
        generate_text(rng, fragments.PROSE, 3).split() or "a" for _ in range(rng.randint(1, 2))
    )
    return "".join(
        f'"{" ".join(w)}" = {generate_text(rng, fragments.SYLLABLES, 4)}\n' for w in written
    )


def _check_lexicon(text):
    lexicon, prose = Lexicon.parse(text), re.sub(r'"|=.*', " ", text)
    expected = read_sentences(prose, lexicon=lexicon, format="text")
    _check_words(expected, prose)
    streamed = read_sentences(iter(prose), lexicon=lexicon, format="text")
    assert _get_word_spans(streamed) == _get_word_spans(expected), "chunking changes the result"
    supertonic.passages(prose, lexicon=lexicon)


def _check_respelling(phones):
    parsed = [phone for part in parse_reading(respell(phones)) for phone in part.phones]
    assert tuple(parsed) == phones, f"{respell(phones)!r} does not round-trip"


def _check_ipa(text):
    assert set(convert_ipa(text)) <= set(PHONES)


def write_subtitles(kind, text, words):
    marks = [WordMark(w.word, w.start, w.end, index * 0.4, 0.3) for index, w in enumerate(words)]
    writer = Subtitles(kind, text)
    return "".join([*(writer.add([mark]) for mark in marks), writer.close()])


def _check_subtitles(text):
    words = get_words(read_sentences(text))
    files = {
        kind: write_subtitles(kind, text, words).encode().decode() for kind in SUBTITLE_FORMATS
    }
    assert len(json.loads(files["json"])["words"]) == len(words)
    timestamp = r"\d\d:\d\d:\d\d[.,]\d{3}"
    cue = rf"{timestamp} --> {timestamp}\n(?:(?!.*-->)[^<\n\r\0]+\n){{1,2}}\n"
    assert re.fullmatch(rf"WEBVTT\n\n(?:{cue})*", files["vtt"]), "not WebVTT"
    assert re.fullmatch(rf"(?:\d+\n{cue})*", files["srt"]), "not SubRip"
    displayed = html.unescape(files["vtt"])
    sources = [text[word.start : word.end] for word in words]
    assert all(source in displayed for source in sources if source.isalnum()), "a word is not shown"


TARGETS = {
    "text": _create_scanner_target("text"),
    "light-markdown": _create_scanner_target(None),
    "markdown": _create_scanner_target("markdown"),
    "html": Target(lambda rng: generate_text(rng, fragments.HTML), _check_html, 300),
    "words-kept": Target(_generate_marked_up_words, _check_words_preserved, 200),
    "ssml": Target(_generate_ssml, _check_ssml, 200),
    "epub": Target(_generate_epub, lambda data: check_document(open_document(data, "a.epub")), 100),
    "decoding": Target(_generate_encoded_text, _check_decoding, 100),
    "unicode": Target(_generate_unicode_file, _check_round_trip, 100),
    "prose": Target(_generate_prose, _check_prose, 100),
    "characters": Target(
        lambda rng: "".join(generate_character(rng) for _ in range(9)), _check_prose, 50
    ),
    "supertonic-text": Target(_generate_prose, _check_supertonic_text, 50),
    "lexicon": Target(_generate_lexicon, _check_lexicon, 100),
    "respelling": Target(
        lambda rng: tuple(rng.choices(PHONES, k=rng.randint(1, 7))), _check_respelling, 200
    ),
    "ipa": Target(
        lambda rng: "".join(choose_fragment(rng, fragments.IPA[:-2]) for _ in range(6)),
        _check_ipa,
        100,
    ),
    "subtitles": Target(
        lambda rng: generate_text(rng, fragments.PROSE + fragments.MARKDOWN), _check_subtitles, 50
    ),
}
