"""What the teacher is asked to say: public sentences, and the kinds of text that those lack."""

import itertools
import random
import string
from collections.abc import Iterator, Sequence
from pathlib import Path

from pixeltalk.engines.pivo import phrases
from pixeltalk.engines.pivo.questions import resolve_question_mark
from pixeltalk.frontend import read_sentences

# Fractions of the prompts. The engine stops at a comma where it cuts a long sentence.
_SPECIAL_FRACTION, _COMPOUND_FRACTION, _UNFINISHED_FRACTION = 0.13, 0.22, 0.05
_LETTERS = string.ascii_uppercase
_UNITS = "km kg miles feet percent dollars degrees hours GB ml".split()
_ANSWERS = """Yes No Okay Hello Hi Thanks Sorry Sure Right Well Oh Wait Stop Go Why What Who How
    Good Great Please Maybe Done Next Back Help Goodbye Really Never Now Here Me""".split()


def is_lone_word(tokens: Sequence[str]) -> bool:
    """Whether `tokens` are one word of at most four phones."""
    return len(tokens) <= 7 and phrases.SPACE not in tokens


def _generate_number(generator: random.Random) -> int:
    return generator.randrange(10 ** generator.randint(1, 4))


def _generate_special_text(generator: random.Random, lines: Sequence[str]) -> str:
    def draw_word() -> str:
        return max(generator.choice(lines).split(), key=len).strip(string.punctuation + "“”‘’")

    def draw_letters() -> str:
        spelled = "".join(generator.choices(_LETTERS, k=generator.choice((1, 1, 2, 3, 3, 4, 6))))
        return f'<say-as interpret-as="characters">{spelled}</say-as>'

    def insert_in_line(insert: str) -> str:
        words = [each for each in generator.choice(lines).split() if each.isalpha()]
        words.insert(generator.randint(0, len(words)), insert)
        return " ".join(words) + "."

    end = generator.choice("....?!")
    kinds = [
        lambda: generator.choice(_ANSWERS) + end,
        lambda: draw_word().capitalize() + end,
        lambda: f"{draw_word().capitalize()} {draw_word()}{end}",
        lambda: f"{generator.choice(_ANSWERS)}, {generator.choice(lines)}",
        lambda: f"<speak>{draw_letters()}.</speak>",
        lambda: f"<speak>{insert_in_line(draw_letters())}</speak>",
        lambda: f"{_generate_number(generator)}.",
        lambda: ", ".join(" ".join(generator.choices(string.digits, k=n)) for n in (3, 3, 4)) + ".",
        lambda: insert_in_line(f"{_generate_number(generator)} {generator.choice(_UNITS)}"),
        lambda: insert_in_line(
            f"in {generator.randint(1500, 2040)}, {_generate_number(generator)}"
            f".{_generate_number(generator) % 100}"
        ),
        lambda: (
            ", ".join(draw_word() for _ in range(generator.randint(2, 5))) + f", and {draw_word()}."
        ),
        lambda: (
            generator.choice(lines).rstrip(".?!")
            + generator.choice(":;")
            + " "
            + generator.choice(lines)
        ),
    ]
    return generator.choice(kinds)()


def _generate_compound_text(generator: random.Random, lines: Sequence[str]) -> str:
    clauses = [line.rstrip(".?!") for line in generator.sample(lines, generator.randint(1, 3))]
    text = "".join(
        clause + generator.choice((", and ", ", but ", " when ", ", so ")) for clause in clauses
    )
    return text + generator.choice(lines)


def generate_prompts(files: Sequence[Path], seed: str) -> Iterator[list[str]]:
    """Token sequences without end. Each line of a file is a prompt, after any tab."""
    generator = random.Random(seed)
    sources = [
        [line.split("\t")[-1] for line in file.read_text("utf-8").splitlines() if line.strip()]
        for file in files
    ]
    lines = [
        line for source in sources for line in source if line[0].isupper() and line[-1] in ".?!"
    ]
    short = [line for line in lines if len(line) < 70]
    shuffled = generator.sample(lines, len(lines))
    letters = [f'<speak><say-as interpret-as="characters">{c}</say-as>.</speak>' for c in _LETTERS]
    required = [*letters, *(f"{word}." for word in [*_ANSWERS, *range(13)])]
    for index in itertools.count():
        text, draw = shuffled[index % len(shuffled)], generator.random()
        if index % 4 == 0 and required:
            text, draw = required.pop(), 0
        elif draw < _SPECIAL_FRACTION + _COMPOUND_FRACTION:
            text = (
                _generate_special_text(generator, short)
                if draw < _SPECIAL_FRACTION
                else _generate_compound_text(generator, short)
            )
        text_format = "ssml" if text.startswith("<speak>") else "text"
        for sentence in read_sentences(text, format=text_format):
            if not sentence.words:
                continue
            if draw > 1 - _UNFINISHED_FRACTION:
                sentence.words[-1].punctuation = ","
            for phrase in phrases.split_phrases(sentence.words):
                yield resolve_question_mark(phrases.tokenize_phrase(phrase)[0])
