"""The readings of each homograph: WikipediaHomographData, overridden by homographs.txt."""

import csv
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pixeltalk.text.english.pronounce.endings import add_s
from pixeltalk.text.english.pronounce.readings import parse_reading
from pixeltalk.text.words import Phones
from training.english.corpus import LabeledSentence

_IMPLIED = {"vrb": "vz", "nou-vrb": "vz", "adj": "npa"}  # by the end of a reading's name
_PLURAL_TAGS = "szp"


@dataclass
class Reading:
    name: str
    phones: Phones = ()
    tags: str = ""
    is_rare: bool = False
    cues: list[str] = field(default_factory=list)

    @property
    def word(self) -> str:
        return self.name.partition("_")[0]


class Candidate(NamedTuple):
    """A reading, inflected for one written form of its word."""

    reading_id: int
    phones: Phones
    tags: str


def read_data_lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def load_readings(wordids: Path) -> list[Reading]:
    readings = {}
    with wordids.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            name, phones = row["wordid"], row["cmudict"] or row["arpabet"]
            tags = _IMPLIED.get(name.partition("_")[2] or row["label"][:1] + "rb", "npas")
            readings[name] = Reading(name, tuple(phones.split()), tags)
    for line in read_data_lines("homographs.txt"):
        name, tags, sound, cues, *_ = (cell.strip() for cell in f"{line}|||".split("|"))
        reading = readings.setdefault(name, Reading(name))
        reading.tags, reading.is_rare = tags.rstrip("!") or reading.tags, tags.endswith("!")
        reading.phones = parse_reading(sound)[0].phones if sound else reading.phones
        reading.cues = cues.split()
    return list(readings.values())


def group_candidates(readings: list[Reading]) -> dict[str, list[Candidate]]:
    """Return the candidates of each written form that has more than one."""
    forms: dict[str, list[Candidate]] = {}
    plurals: dict[str, list[Candidate]] = {}
    for reading_id, reading in enumerate(readings):
        word, tags = reading.word, reading.tags
        plural = "".join(tag for tag in tags if tag in _PLURAL_TAGS)
        single = tags if plural == tags else re.sub("[sz]", "", tags)
        forms.setdefault(word, []).append(Candidate(reading_id, reading.phones, single))
        if plural not in ("", "p", tags):
            spelled = word + ("es" if word.endswith(("s", "sh")) else "s")
            candidate = Candidate(reading_id, add_s(reading.phones), plural)
            plurals.setdefault(spelled, []).append(candidate)
    return {word: options for word, options in (plurals | forms).items() if len(options) > 1}


def read_everyday_sentences() -> list[LabeledSentence]:
    labeled, name = [], ""
    for line in read_data_lines("everyday.txt"):
        if line.startswith("["):
            name = line.strip("[]")
        else:
            (match,) = re.finditer(rf"(?i)\b{name.partition('_')[0]}s?\b", line)
            labeled.append(LabeledSentence(line, match.start(), name))
    return labeled
