"""Resolves the voice names in SSML against a model's voices."""

from dataclasses import replace

from pixeltalk.options import find_name
from pixeltalk.text.words import Sentence, Skipped


class VoiceResolver:
    """For one text. An unknown name becomes None, the caller's voice, and is reported once."""

    def __init__(self, voices: tuple[str, ...]) -> None:
        self._voices = voices
        self._matches: dict[str, str | None] = {}

    def resolve_sentence(self, sentence: Sentence) -> Sentence:
        if not any(word.style.voice for word in sentence.words):
            return sentence
        words, skipped = [], list(sentence.skipped)
        for word in sentence.words:
            if name := word.style.voice:
                if name not in self._matches:
                    self._matches[name] = self._find_voice(name)
                    if self._matches[name] is None:
                        # The span is empty because the element's text is still spoken.
                        skipped.append(Skipped(f'<voice name="{name}">', word.start, word.start))
                word = replace(word, style=word.style._replace(voice=self._matches[name]))
            words.append(word)
        skipped.sort(key=lambda span: span.start)
        return sentence._replace(words=tuple(words), skipped=tuple(skipped))

    def _find_voice(self, name: str) -> str | None:
        """SSML 1.1 allows a space-separated list of names, in order of preference."""
        matches = (find_name(candidate, self._voices) for candidate in (name, *name.split()))
        return next(filter(None, matches), None)
