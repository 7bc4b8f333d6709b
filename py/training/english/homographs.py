"""Trains the homograph classifier on the part-of-speech network's outputs."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from pixeltalk.text.english.pronounce.context import TAGS
from pixeltalk.text.english.pronounce.homographs import HomographTable, extract_features
from pixeltalk.text.english.pronounce.weights import quantize_arrays
from training.english.context import Tagger, Token
from training.english.readings import Candidate, Reading, group_candidates

# Prior weights in nats. The L2 penalty is on the distance from them.
_RARE_PRIOR, _ADJACENT_PRIOR, _NEARBY_PRIOR, _ACCENT_PRIOR = -4.0, 4.0, 2.0, 14.0
_PENALTY = {"bias": 0.2, "adjacent": 0.2, "nearby": 0.8, "projection": 2.0}
_MIN_WEIGHT = 0.12  # smaller weights are pruned
_WEAK_LABEL_WEIGHT = 0.3  # the weight of an example that the tagger labelled


class Example(NamedTuple):
    token: Token
    reading: int
    weight: float = 1.0


def _is_habitual(token: Token, tags: dict[int, str]) -> bool:
    """Whether "used" is habitual: "used to go" and "get used to it", but not "is used to cut"."""
    after = token.words[token.position + 1 : token.end]
    if not after or after[0].word != "to":
        return False
    return tags.get(token.word.start) == "d" or not after[1:] or tags.get(after[1].start) != "v"


def infer_label(token: Token, tags: dict[int, str], options: list[Candidate]) -> Iterator[Example]:
    """Yield a weakly labeled example if the part-of-speech tag determines the reading."""
    tag = tags.get(token.word.start, "o")
    if token.word.word == "used":
        yield Example(token, options[_is_habitual(token, tags)].reading_id, _WEAK_LABEL_WEIGHT)
    elif (
        len(candidates := [option for option in options if tag in option.tags]) == 1 and tag != "p"
    ):
        yield Example(token, candidates[0].reading_id, _WEAK_LABEL_WEIGHT)


def _classify_feature(feature: str) -> str:
    return (
        "nearby" if feature[:1].isalpha() else "adjacent" if feature[:1] in ("<", ">") else "bias"
    )


def _compute_priors(readings: list[Reading]) -> dict[tuple[int, str], float]:
    priors = {}
    for reading_id, reading in enumerate(readings):
        priors[reading_id, ""] = _RARE_PRIOR * reading.is_rare
        for cue in reading.cues:
            prior = _NEARBY_PRIOR if cue.isalpha() else _ADJACENT_PRIOR
            priors[reading_id, cue] = _ACCENT_PRIOR if cue == "é" else prior
    return priors


def train_classifier(
    network: Tagger, readings: list[Reading], examples: list[Example]
) -> tuple[HomographTable, dict[str, NDArray[Any]]]:
    """Return the contents of homographs.json and of context.bin."""
    forms = group_candidates(readings)
    features = [sorted(extract_features(*example.token)) for example in examples]
    counts = Counter(
        (example.reading, feature)
        for example, names in zip(examples, features, strict=True)
        for feature in names
    )
    priors = _compute_priors(readings)
    frequent = {key for key, n in counts.items() if n > (_classify_feature(key[1]) == "nearby")}
    keys = sorted(frequent | priors.keys())
    columns = {key: column for column, key in enumerate(keys)}

    width = max(map(len, forms.values()))
    reading_ids = np.zeros((len(examples), width), np.int64)
    allowed = np.full((len(examples), width, len(TAGS)), -1e4, np.float32)
    labels, cells = [], []
    for row, example in enumerate(examples):
        options = forms[example.token.word.word]
        labels.append([option.reading_id for option in options].index(example.reading))
        for slot, (reading_id, _, tags) in enumerate(options):
            reading_ids[row, slot] = reading_id
            allowed[row, slot, list(map(TAGS.index, tags))] = 0
            active = (columns.get((reading_id, feature)) for feature in features[row])
            cells += [(row * width + slot, column) for column in active if column is not None]
    with torch.no_grad():
        logits, hidden = network(network.encode_tokens([example.token for example in examples]))
    tag_scores = (logits[:, None] + torch.from_numpy(allowed)).logsumexp(2)
    cell_rows, cell_columns = torch.tensor(cells).T
    prior = torch.tensor([priors.get(key, 0.0) for key in keys])
    # Scaling each weight by its prior deviation lets one L2 penalty serve for all.
    scale = torch.tensor([_PENALTY[_classify_feature(feature)] for _, feature in keys]) ** -0.5
    delta = torch.zeros(len(keys), requires_grad=True)
    projection = torch.zeros(len(readings), hidden.shape[1], requires_grad=True)
    projection_scale = _PENALTY["projection"] ** -0.5 / hidden.std()
    importance, target = torch.tensor([e.weight for e in examples]), torch.tensor(labels)
    optimizer = torch.optim.LBFGS(
        [delta, projection], max_iter=120, history_size=10, line_search_fn="strong_wolfe"
    )

    def compute_loss() -> torch.Tensor:
        feature_scores = torch.zeros(tag_scores.numel()).index_add(
            0, cell_rows, (prior + delta * scale).index_select(0, cell_columns)
        )
        projected = hidden @ (projection * projection_scale).T
        context_scores = projected.gather(1, torch.from_numpy(reading_ids))
        scores = tag_scores + feature_scores.view_as(tag_scores) + context_scores
        losses = torch.nn.functional.cross_entropy(scores, target, reduction="none")
        total = losses @ importance + (delta.square().sum() + projection.square().sum()) / 2
        optimizer.zero_grad()
        total.backward()
        return total

    optimizer.step(compute_loss)
    weights: list[list[str]] = [[] for _ in readings]
    for (reading_id, feature), weight in zip(keys, (prior + delta * scale).tolist(), strict=True):
        if abs(weight) >= _MIN_WEIGHT:
            weights[reading_id].append(f"{feature}:{weight:.1f}")
    words = {
        word: [(n, " ".join(phones), list(map(TAGS.index, tags))) for n, phones, tags in options]
        for word, options in forms.items()
    }
    tensors = network.export_weights() | {"readings": (projection * projection_scale).detach()}
    arrays = quantize_arrays({name: tensor.numpy() for name, tensor in tensors.items()})
    arrays["vocabulary"] = np.array(" ".join(network.vocabulary).encode())
    return {"words": words, "weights": list(map(" ".join, weights))}, arrays
