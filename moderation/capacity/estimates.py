"""What thresholds would do in a day, from a sample that was drawn by bands of score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scipy.special import betaincinv

# Each band runs from its edge up to the next. Most posts score low, so the low bands are narrow.
EDGES = (0, 0.02, 0.03, 0.05, 0.08, 0.12, 0.2, 0.35, 0.5, 0.7, 0.85, 0.95)
ALLOW_SCORES = [edge for edge in EDGES if 0 < edge <= 0.5]
HIDE_SCORES = [edge for edge in EDGES if edge >= 0.5]
MOST_FALSE_ALARMS, MOST_FALSE_ALARMS_AT_WORST = 0.05, 0.25


class Band(NamedTuple):
    score: float
    posts: float  # in a day
    labelled: int
    harmful: int  # of those labelled


class Estimate(NamedTuple):
    posts: float
    errors: float
    low: float
    high: float


@dataclass(frozen=True)
class Thresholds:
    allow: float | None = None
    hide: float | None = None


def misses(bands: Sequence[Band], below: float | None) -> Estimate:
    return _estimate([band for band in bands if band.score < (below or 0)])


def false_alarms(bands: Sequence[Band], least: float | None) -> Estimate:
    caught = [band for band in bands if least is not None and band.score >= least]
    return _estimate([band._replace(harmful=band.labelled - band.harmful) for band in caught])


def left_for_people(
    languages: Mapping[str, Sequence[Band]],
    chosen: Mapping[str, Thresholds],
    posts: float,
    spot_share: float,
) -> float:
    caught = sum(
        band.posts
        for language, own in chosen.items()
        for band in languages[language]
        if band.score < (own.allow or 0) or band.score >= (own.hide or 2)
    )
    return posts - caught * (1 - spot_share)


def propose(
    languages: Mapping[str, Sequence[Band]], posts: float, capacity: float, spot_share: float
) -> dict[str, Thresholds]:
    """No more automation than it takes for the rest to fit the team's day."""
    chosen = dict.fromkeys(languages, Thresholds())

    def fits() -> bool:
        return left_for_people(languages, chosen, posts, spot_share) <= capacity

    if fits():
        return chosen
    for language, bands in languages.items():
        # Only at the edge of a band that had posts, since nothing is known of an empty one.
        known = [band.score for band in bands if band.posts and band.score in HIDE_SCORES]
        safe = (score for score in known if _is_safe(false_alarms(bands, score)))
        chosen[language] = Thresholds(hide=next(safe, None))
    # By the model's score, since one band's few labels are too noisy to rank it by.
    for score in ALLOW_SCORES:
        for language in sorted(languages, key=lambda each: _rate(misses(languages[each], score))):
            if not fits() and misses(languages[language], score).posts:
                chosen[language] = Thresholds(score, chosen[language].hide)
    return chosen


def _is_safe(estimate: Estimate) -> bool:
    is_rare = _rate(estimate) <= MOST_FALSE_ALARMS
    return is_rare and estimate.high < MOST_FALSE_ALARMS_AT_WORST * estimate.posts


def _rate(estimate: Estimate) -> float:
    return estimate.errors / (estimate.posts or 1)


def _estimate(bands: Sequence[Band]) -> Estimate:
    """A stratified estimate with a 95% interval.

    The interval is Clopper and Pearson's at the sample's effective size,
    so that finding no error among a few posts does not promise none among thousands.
    """
    bands = [band for band in bands if band.posts]
    total = sum(band.posts for band in bands)
    if not total:
        return Estimate(0, 0, 0, 0)
    rate = sum(band.posts * band.harmful / band.labelled for band in bands) / total
    size = total**2 / sum(band.posts**2 / band.labelled for band in bands)
    errors = rate * size
    low = betaincinv(errors, size - errors + 1, 0.025) if rate > 0 else 0
    high = betaincinv(errors + 1, size - errors, 0.975) if rate < 1 else 1
    return Estimate(total, total * rate, total * float(low), total * float(high))
