"""Figures with bootstrap intervals.

Each is a function of counts that add up over posts, so a resample is one weighted sum.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

Counts = NDArray[np.float64]
RESAMPLES = 1000


class Figure(TypedDict):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Sample:
    """Totals over the posts, and over each resample of them along the first axis."""

    totals: Counts

    @classmethod
    def of(cls, per_post: ArrayLike) -> Sample:
        counts = np.asarray(per_post, float)
        flat, size = counts.reshape(len(counts), -1), len(counts)
        random = np.random.default_rng(0)
        draws = (
            np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)
        )
        totals = np.stack([flat.sum(0), *(weights @ flat for weights in draws)])
        return cls(totals.reshape(-1, *counts.shape[1:]))

    def figure(self, measure: Callable[[Counts], Counts]) -> Figure:
        values = measure(self.totals)
        interval = np.percentile(values, [2.5, 97.5])
        value, low, high = (round(float(each), 4) for each in (values[0], *interval))
        return Figure(value=value, low=low, high=high)


def ratio(above: Counts, below: Counts) -> Counts:
    quotient: Counts = np.divide(above, below, out=np.zeros_like(above), where=below > 0)
    return quotient


# These take counts whose last axis is (right, predicted, true).
def precision(counts: Counts) -> Counts:
    return ratio(counts[..., 0], counts[..., 1])


def recall(counts: Counts) -> Counts:
    return ratio(counts[..., 0], counts[..., 2])


def f1(counts: Counts) -> Counts:
    return ratio(2 * counts[..., 0], counts[..., 1] + counts[..., 2])


def mean(values: ArrayLike) -> Figure:
    column = np.asarray(values, float)
    return Sample.of(column / len(column)).figure(lambda totals: totals)
