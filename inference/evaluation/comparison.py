"""Two models on the same posts. Both get the same resamples, so their difference is paired."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from annotations.label import TERM_FIELDS, Label
from annotations.rows import Row
from inference.decoding import Prediction
from inference.evaluation.figures import Counts, Figure, Sample, f1
from inference.evaluation.measures import character_counts, mentioned

FLAGS = ("hate", "offensive")
# Each head's weight in the overall figure.
HEADS = {"hate": 4, "offensive": 4, "spans": 1, "categories": 1, "targets": 1, "groups": 1}
FIGURES = ("overall", *HEADS, "intensity")
# With fewer true cases than this, one post would swing a class's F1, so it does not count.
FEWEST_CASES = 10


class Case(NamedTuple):
    row: Row
    live: Prediction
    candidate: Prediction


class Contrast(TypedDict):
    posts: int
    live: Figure
    candidate: Figure
    gain: Figure
    chance: float  # the share of resamples in which the candidate's figure is higher


def compare_heads(cases: Sequence[Case]) -> dict[str, Contrast]:
    """`overall` and each head that the labels know: macro-F1 for a flag, and micro-F1 otherwise."""
    counts = np.array(
        [[_counts(row.label, each.label) for each in (live, new)] for row, live, new in cases]
    )  # (posts, models, heads, 2, 3)
    weights = _weights(counts[:, 0])
    if not weights.any():
        return {}
    totals = Sample.of(counts).totals
    found = {"overall": _contrast(_mean_f1(totals, weights), len(cases))}
    for index, name in enumerate(HEADS):
        if weights[index].any():
            own = slice(index, index + 1)
            posts = int(counts[:, 0, index, :, 2].any(1).sum())
            found[name] = _contrast(_mean_f1(totals[:, :, own], weights[own]), posts)
    rated = [case for case in cases if case.row.label.offensive and case.row.label.intensity]
    if len(rated) >= FEWEST_CASES:
        found["intensity"] = _means([_nearness(case) for case in rated])
    return found


def compare_groups(cases: Sequence[Case]) -> dict[str, dict[str, Contrast]]:
    """For each group, the share of abuse of it that is caught, and of harmless mentions spared."""
    right: defaultdict[str, defaultdict[str, list[list[float]]]]
    right = defaultdict(lambda: defaultdict(list))
    for row, *predictions in cases:
        if row.label.offensive is not None:
            side = "caught" if row.label.offensive else "spared"
            for name in row.label.groups or mentioned(row):
                right[name][side].append(
                    [each.label.offensive == row.label.offensive for each in predictions]
                )
    return {
        name: {side: _means(own) for side, own in sides.items()}
        for name, sides in sorted(right.items())
    }


def has_every_verdict(rows: Sequence[Row]) -> bool:
    """Enough of each answer to each flag. Otherwise a model could gain by never flagging."""
    counts = Counter((flag, getattr(row.label, flag)) for row in rows for flag in FLAGS)
    return all(counts[flag, answer] >= FEWEST_CASES for flag in FLAGS for answer in (True, False))


def quality(rows: Sequence[Row], predictions: Sequence[Prediction]) -> float:
    """One model's overall figure."""
    pairs = zip(rows, predictions, strict=True)
    counts = np.array([_counts(row.label, each.label) for row, each in pairs])
    return round(float(_mean_f1(counts.sum(0), _weights(counts))), 4)


def _counts(true: Label, predicted: Label) -> Counts:
    """(heads, 2, 3): right, predicted and true. A flag has two classes; the rest count in both."""
    counts = np.zeros((len(HEADS), 2, 3))
    for index, name in enumerate(HEADS):
        wanted, given = getattr(true, name), getattr(predicted, name)
        if wanted is None:
            continue
        if name in FLAGS:
            counts[index] = [(wanted == given == k, given == k, wanted == k) for k in (True, False)]
        elif name in TERM_FIELDS:
            counts[index] = len({*wanted} & {*given}), len(given), len(wanted)
        else:
            counts[index] = character_counts(true, predicted)
    return counts


def _weights(counts: Counts) -> Counts:
    """(heads, 2), from each post's counts."""
    cases = (counts[..., 2] > 0).sum(0)
    weights: Counts = np.array([*HEADS.values()], float)[:, None] * (cases >= FEWEST_CASES)
    return weights


def _mean_f1(totals: Counts, weights: Counts) -> Counts:
    mean: Counts = (f1(totals) * weights).sum((-2, -1)) / (weights.sum() or 1)
    return mean


def _nearness(case: Case) -> list[float]:
    true = case.row.label.intensity or 0
    return [abs((each.label.intensity or 0) - true) <= 1 for each in (case.live, case.candidate)]


def _means(pairs: Sequence[Sequence[float]]) -> Contrast:
    return _contrast(Sample.of(np.array(pairs, float)).totals / len(pairs), len(pairs))


def _contrast(figures: Counts, posts: int) -> Contrast:
    values = Sample(figures)  # (resamples, models)
    return Contrast(
        posts=posts,
        live=values.figure(lambda both: both[:, 0]),
        candidate=values.figure(lambda both: both[:, 1]),
        gain=values.figure(lambda both: both[:, 1] - both[:, 0]),
        chance=round(float((values.totals[1:, 1] > values.totals[1:, 0]).mean()), 3),
    )
