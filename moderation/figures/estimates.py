"""Figures with 95% intervals, so that a few cases do not look like a verdict."""

from dataclasses import dataclass
from math import sqrt

from scipy.special import stdtrit

Z = 1.959964


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    total: int
    count: int | None = None  # for a share


def share(count: int, total: int) -> Estimate | None:
    """With Wilson's interval, which stays honest at none and at all."""
    if not total:
        return None
    rate = count / total
    return Estimate(rate, *wilson(rate, total), total, count)


def wilson(rate: float, size: float) -> tuple[float, float]:
    middle = rate + Z**2 / (2 * size)
    margin = Z * sqrt(rate * (1 - rate) / size + Z**2 / (4 * size**2))
    scale = 1 + Z**2 / size
    return max(0, (middle - margin) / scale), min(1, (middle + margin) / scale)


def mean(total: int, values: float, squares: float) -> Estimate | None:
    """Of positive values, from their sum and the sum of their squares, with Student's interval."""
    if total < 2:
        return None
    middle = values / total
    variance = max(0, squares - total * middle**2) / (total - 1)
    margin = float(stdtrit(total - 1, 0.975)) * sqrt(variance / total)
    return Estimate(middle, max(0, middle - margin), middle + margin, total)
