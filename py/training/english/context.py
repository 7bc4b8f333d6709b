"""Trains the part-of-speech network on tagged text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pixeltalk.text.english.frontend import EnglishFrontend
from pixeltalk.text.english.pronounce import context
from pixeltalk.text.english.pronounce.letters import LETTER_NAMES
from pixeltalk.text.english.pronounce.lookup import look_up_word
from pixeltalk.text.english.pronounce.pronouncer import Pronouncer, split_clauses
from pixeltalk.text.events import Run
from pixeltalk.text.words import Word

_VOCABULARY_SIZE, _EMBEDDING_SIZE, _FIRST_SIZE, _SECOND_SIZE = 1200, 24, 128, 40
_BATCH_SIZE, _EPOCH_COUNT = 512, 7


class Token(NamedTuple):
    words: Sequence[Word]
    position: int
    end: int  # of the clause

    @property
    def word(self) -> Word:
        return self.words[self.position]


class _DictionaryOnly(Pronouncer):
    """Lets the normalizer detect initialisms before any model is trained."""

    def pronounce(self, words: Sequence[Word]) -> None:
        for word in words:
            entry = look_up_word(word.word)
            listed = entry.phones if entry else ()
            word.phones = LETTER_NAMES[word.word[0]] if word.letter else listed


def iterate_tokens(text: str) -> Iterator[Token]:
    """Yield each word of `text` that is spoken as written, with its inference-time context."""
    frontend = EnglishFrontend(_DictionaryOnly())
    for sentence in (*frontend.feed(Run(text, 0, len(text))), *frontend.close()):
        words = sentence.words
        for clause in split_clauses(words):
            yield from (Token(words, i, clause.stop) for i in clause if words[i].written)


class Tagger(nn.Module):
    def __init__(self, vocabulary: list[str]) -> None:
        super().__init__()
        self.vocabulary, self._window = vocabulary, context.WindowEncoder(vocabulary)
        row_count = context.WORD_ROW + len(vocabulary)
        self.embedding = nn.EmbeddingBag(row_count, _EMBEDDING_SIZE, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.1)
        slot_count = context.LEFT_WIDTH - context.FAR_WIDTH + context.RIGHT_WIDTH + 2
        self.first = nn.Linear(slot_count * _EMBEDDING_SIZE, _FIRST_SIZE)
        self.second = nn.Linear(_FIRST_SIZE, _SECOND_SIZE)
        self.tags = nn.Linear(_SECOND_SIZE, len(context.TAGS))
        self.dropout = nn.Dropout(0.1)

    def encode_tokens(self, tokens: Sequence[Token]) -> Tensor:
        rows = (row for token in tokens for row in self._window.encode_window(*token))
        return torch.from_numpy(np.fromiter(rows, np.int16)).view(len(tokens), -1, 3)

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        slots = self.embedding(rows.flatten(0, 1).long()).view(len(rows), -1, _EMBEDDING_SIZE)
        far, near = slots[:, : context.FAR_WIDTH].mean(1), slots[:, context.FAR_WIDTH :].flatten(1)
        first = self.dropout(torch.relu(self.first(torch.cat([far, near], 1))))
        hidden = torch.relu(self.second(first))
        return self.tags(hidden), hidden

    def export_weights(self) -> dict[str, Tensor]:
        return {
            name.removesuffix(".weight").replace(".", "_"): tensor
            for name, tensor in self.state_dict().items()
        }


def train_tagger(examples: list[tuple[Token, str]]) -> Tagger:
    """Train on pairs of a token and its acceptable tags, of which there may be several."""
    torch.manual_seed(0)
    counts = Counter(token.word.word for token, _ in examples)
    network = Tagger([word for word, _ in counts.most_common(_VOCABULARY_SIZE)])
    examples = [(token, tags) for token, tags in examples if tags != "o"]
    rows = network.encode_tokens([token for token, _ in examples])
    masks = {tags: [0.0 if tag in tags else -1e4 for tag in context.TAGS] for _, tags in examples}
    allowed = torch.tensor([masks[tags] for _, tags in examples])
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    steps = _EPOCH_COUNT * -(-len(rows) // _BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.008, steps, pct_start=0.1)
    for _ in range(_EPOCH_COUNT):
        for batch in torch.randperm(len(rows)).split(_BATCH_SIZE):
            inputs = rows[batch]
            inputs[..., 1] *= torch.rand(inputs.shape[:2]) > 0.1  # word dropout
            log_probs = network(inputs)[0].log_softmax(1)
            optimizer.zero_grad()
            (-(log_probs + allowed[batch]).logsumexp(1).mean()).backward()
            optimizer.step()
            schedule.step()
    network.eval()
    return network
