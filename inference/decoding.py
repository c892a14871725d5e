"""The network's logits in, a coherent label out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np
import regex
from numpy.typing import NDArray

from annotations.label import HARMLESS, MAX_INTENSITY, Label, Span, sorted_terms
from annotations.offsets import grapheme_edges, widen
from annotations.patterns import HANDLE, LINK
from inference.spec import CATEGORIES, HATE, INSIDE, INTENSITY, OFFENSIVE, Cut, Spec

Floats = NDArray[np.float32]

_IS_EDGE_FILLER = regex.compile(rf"{LINK}|{HANDLE}|URL|[\p{{P}}\p{{Sm}}]+").fullmatch


@dataclass(frozen=True)
class Reading:
    """What the network made of one text."""

    text: str
    offsets: Sequence[tuple[int, int]]  # of each word
    post: Floats  # (post outputs,)
    words: Floats  # (words, word outputs)


@dataclass(frozen=True)
class Prediction:
    label: Label
    hate: float
    offensive: float

    def to_json(self) -> dict[str, Any]:
        return self.label.to_json() | {"scores": {"hate": self.hate, "offensive": self.offensive}}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        return cls(Label.from_json(value), **value["scores"])


def decode(reading: Reading, spec: Spec) -> Prediction:
    if not reading.offsets:
        return Prediction(HARMLESS, 0.0, 0.0)
    calibration = spec.calibration
    hate = _score(reading.post[HATE], calibration.hate)
    offensive = max(hate, _score(reading.post[OFFENSIVE], calibration.offensive))
    is_hate = hate >= calibration.hate.threshold
    if not is_hate and offensive < calibration.offensive.threshold:
        return Prediction(HARMLESS, hate, offensive)

    chances = sigmoid(reading.post)
    spans = _spans(reading, spec)
    targets = _terms(spec.taxonomy.targets, chances[spec.targets], calibration.term_threshold)
    if is_hate and not targets:
        targets = (spec.taxonomy.targets[int(chances[spec.targets].argmax())],)
    groups = _terms(spec.taxonomy.groups, chances[spec.groups], calibration.term_threshold)
    label = Label(
        hate=is_hate,
        offensive=True,
        spans=spans,
        categories=sorted_terms(span.category for span in spans if span.category),
        targets=targets,
        groups=groups if targets else (),
        intensity=max(1, round(float(chances[INTENSITY]) * MAX_INTENSITY)),
    )
    return Prediction(label, hate, offensive)


def uncertainty(hate: float, offensive: float) -> float:
    """The entropy of the three verdicts: 0 when one is sure, and 1 when all are as likely."""
    chances = (1 - offensive, offensive - hate, hate)
    return -sum(chance * math.log(chance, 3) for chance in chances if chance > 0)


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(logits / 2)) / 2
    return chances


def _score(logit: float, cut: Cut) -> float:
    return round((1 + math.tanh((cut.slope * float(logit) + cut.shift) / 2)) / 2, 4)


def _terms(keys: Sequence[str], chances: Floats, threshold: float) -> tuple[str, ...]:
    return sorted_terms(compress(keys, chances >= threshold))


def _spans(reading: Reading, spec: Spec) -> tuple[Span, ...]:
    text, offsets = reading.text, reading.offsets
    inside = sigmoid(reading.words[:, INSIDE])
    filler = np.array([_IS_EDGE_FILLER(text, start, end) is not None for start, end in offsets])
    candidates = np.where(filler, inside - 1, inside)
    # A flagged post always shows its likeliest word, so that the moderator knows where to look.
    least = min(spec.calibration.span_threshold, float(candidates.max()))
    chosen = np.flatnonzero(candidates >= least)
    votes = reading.words[:, CATEGORIES]
    best = votes.argmax(1)

    runs = [[int(chosen[0])] * 2]
    for index in map(int, chosen[1:]):
        last = runs[-1][1]
        gap = slice(last + 1, index)
        doubtful = index - last <= 3 and (inside[gap] >= spec.calibration.span_threshold / 2).all()
        if index == last + 1 or (doubtful and best[index] == best[last]):
            runs[-1][1] = index
        else:
            runs.append([index, index])

    edges = grapheme_edges(text)
    spans: list[Span] = []
    for first, last in runs:
        run = slice(first, last + 1)
        start, end = widen(offsets[first][0], offsets[last][1], edges)
        start = max(start, spans[-1].end) if spans else start
        category = spec.taxonomy.categories[int((inside[run] @ votes[run]).argmax())]
        if start < end:
            spans.append(Span(start, end, category, round(float(inside[run].mean()), 3)))
    return tuple(spans)
