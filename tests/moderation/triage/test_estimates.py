import numpy as np
import pytest
from scipy.stats import binomtest

from moderation.capacity.estimates import Band, Thresholds, false_alarms, misses, propose

BANDS = [
    Band(0, 6000, 40, 0),
    Band(0.05, 2000, 30, 1),
    Band(0.2, 1000, 20, 6),
    Band(0.5, 600, 20, 13),
    Band(0.95, 400, 20, 20),
]


def test_one_band_gives_the_exact_binomial_interval():
    exact = binomtest(3, 40).proportion_ci()
    expected = (1000, 75, 1000 * exact.low, 1000 * exact.high)
    assert misses([Band(0, 1000, 40, 3)], 0.02) == pytest.approx(expected)


def test_bands_count_by_their_size_and_not_their_sample():
    assert misses(BANDS, 0.5)[:2] == pytest.approx((9000, 2000 / 30 + 300))
    assert false_alarms(BANDS, 0.5)[:2] == pytest.approx((1000, 210))
    assert misses(BANDS, None) == false_alarms(BANDS, None) == (0, 0, 0, 0)


def test_the_interval_holds_the_truth_at_least_as_often_as_it_says():
    random, rates = np.random.default_rng(0), [0.005, 0.03, 0.3]
    truth = sum(band.posts * rate for band, rate in zip(BANDS, rates, strict=False))
    held = 0
    for _ in range(500):
        drawn = zip(BANDS, rates, strict=False)
        found = misses([b._replace(harmful=random.binomial(b.labelled, r)) for b, r in drawn], 0.5)
        held += found.low <= truth <= found.high
    assert held >= 475


@pytest.mark.parametrize(
    ("capacity", "expected"),
    [
        (10_000, Thresholds()),
        (9700, Thresholds(None, 0.95)),
        (4000, Thresholds(0.02, 0.95)),
        (2000, Thresholds(0.08, 0.95)),
    ],
)
def test_no_more_is_automated_than_it_takes(capacity, expected):
    assert propose({"tr": BANDS}, 10_000, capacity, 0.02) == {"tr": expected}
