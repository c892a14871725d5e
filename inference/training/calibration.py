"""Fit the scores and choose the thresholds, on held-out rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from annotations.label import Label
from inference.decoding import Reading, decode
from inference.evaluation.figures import f1
from inference.evaluation.measures import character_counts
from inference.scorer import Scorer
from inference.spec import HATE, OFFENSIVE, Calibration, Cut, Spec
from inference.training.corpora import Corpora

THRESHOLDS = [round(0.05 * step, 2) for step in range(4, 15)]

Judged = Sequence[Sequence[tuple[Label, Reading]]]  # by corpus


def calibrate(scorer: Scorer, corpora: Corpora) -> Calibration:
    """Every corpus has one vote on each threshold, whatever its size."""
    judged = [
        list(zip([row.label for row in rows], scorer.read([row.text for row in rows]), strict=True))
        for rows in corpora.values()
    ]
    verdicts = Calibration(_cut(judged, "hate", HATE), _cut(judged, "offensive", OFFENSIVE))
    spec = replace(scorer.spec, calibration=verdicts)
    return replace(
        verdicts,
        span_threshold=_threshold(judged, spec, "span_threshold", "spans", character_counts),
        term_threshold=_threshold(judged, spec, "term_threshold", "groups", _term_counts),
    )


def _cut(judged: Judged, flag: str, output: int) -> Cut:
    tables = [
        np.array([(getattr(label, flag), reading.post[output]) for label, reading in corpus], float)
        for corpus in judged
    ]
    tables = [table[~np.isnan(table[:, 0])] for table in tables]
    # A corpus with only one answer says nothing of where the line is.
    tables = [table for table in tables if len(set(table[:, 0])) == 2]
    if not tables:
        return Cut()
    pooled = np.concatenate(tables)
    fit = LogisticRegression().fit(pooled[:, 1:], pooled[:, 0])
    scored = [(table[:, 0], fit.predict_proba(table[:, 1:])[:, 1]) for table in tables]
    threshold = max(
        THRESHOLDS,
        key=lambda t: sum(f1_score(true, score >= t, average="macro") for true, score in scored),
    )
    return Cut(round(float(fit.coef_[0, 0]), 4), round(float(fit.intercept_[0]), 4), threshold)


def _threshold(
    judged: Judged,
    spec: Spec,
    name: str,
    field: str,
    count: Callable[[Label, Label], tuple[int, int, int]],
) -> float:
    known = [[pair for pair in own if getattr(pair[0], field) is not None] for own in judged]

    def quality(threshold: float) -> float:
        tried = replace(spec, calibration=replace(spec.calibration, **{name: threshold}))  # type: ignore[arg-type]
        counts = [
            [count(true, decode(read, tried).label) for true, read in own] for own in known if own
        ]
        return sum(float(f1(np.array(own, float).sum(0))) for own in counts)

    return max(THRESHOLDS, key=quality) if any(known) else 0.5


def _term_counts(true: Label, predicted: Label) -> tuple[int, int, int]:
    wanted, given = ({*(each.targets or ()), *(each.groups or ())} for each in (true, predicted))
    return len(wanted & given), len(given), len(wanted)
