"""Words in the form of the model's input."""

from dataclasses import dataclass

from pixeltalk.text.words import Word

SENTENCE_TERMINATORS = (".", "?", "!")


@dataclass(slots=True)
class ScriptWord(Word):
    """A sentence's model input is the concatenation of its words' `text`."""

    text: str = ""  # with its capitals, the punctuation around it, and the space after it
