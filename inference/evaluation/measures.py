"""Compare predictions with true labels, one head at a time. Unknown fields are left out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from annotations.label import Label
from annotations.rows import Row
from annotations.schemes import SCHEMES
from inference.decoding import Prediction
from inference.evaluation.figures import Counts, Figure, Sample, f1, mean, precision, ratio, recall
from inference.identities import find_mentions
from inference.words import find_words, split_words

Section = dict[str, Any]
CALIBRATION_BINS = 10


class Pair(NamedTuple):
    row: Row
    prediction: Prediction


def measure(pairs: Sequence[Pair]) -> Section:
    sections: dict[str, Section] = {
        "schemes": {name: scheme(pairs, name) for name in SCHEMES},
        "calibration_error": {
            flag: calibration_error(pairs, flag) for flag in ("hate", "offensive")
        },
        "spans": spans(pairs),
        "targets": terms(pairs, "targets"),
        "groups": terms(pairs, "groups"),
        "intensity": intensity(pairs),
        "false_alarms": false_alarms(pairs),
    }
    known = {name: {k: v for k, v in part.items() if v} for name, part in sections.items()}
    return {"posts": len(pairs)} | {name: part for name, part in known.items() if part}


def scheme(pairs: Sequence[Pair], name: str) -> Section:
    view = SCHEMES[name]
    classes = [
        (true, view(prediction.label) or "other")
        for row, prediction in pairs
        if (true := view(row.label))
    ]
    # A file that cannot name the class of every hateful post would flatter the scheme.
    unnamed = any(row.label.hate and not view(row.label) for row, _ in pairs)
    if not classes or (unnamed and len({true for true, _ in classes}) < 3):
        return {}
    confusion: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for true, predicted in sorted(classes):
        confusion[true][predicted] += 1
    figures = _set_figures([({true}, {predicted}) for true, predicted in classes], str)
    return figures | {"confusion": {true: dict(row) for true, row in confusion.items()}}


def terms(pairs: Sequence[Pair], field: str) -> Section:
    sets = [
        (set(true), set(getattr(prediction.label, field)))
        for row, prediction in pairs
        if (true := getattr(row.label, field)) is not None
    ]
    return _set_figures(sets, str)


def spans(pairs: Sequence[Pair]) -> Section:
    marked = [(row.text, row.label, p.label) for row, p in pairs if row.label.spans is not None]
    if not any(true.spans for _, true, _ in marked):
        return {}
    found = np.array([character_counts(true, predicted) for _, true, predicted in marked], float)
    named = [each for each in marked if all(span.category for span in each[1].spans or ())]
    # Otherwise only the posts without spans would be left, and every category would score 0.
    named = named if any(true.spans for _, true, _ in named) else []
    by_character = [(characters(true), characters(predicted)) for _, true, predicted in named]
    exact = [(entities(text, true), entities(text, predicted)) for text, true, predicted in named]
    return {
        "posts": len(marked),
        "mean_character_f1": mean(np.where(found[:, 1:].any(1), f1(found), 1)),
        "character_f1": Sample.of(found).figure(f1),
        "characters_by_category": _set_figures(by_character, lambda item: item[0]),
        "seqeval": _set_figures(exact, lambda item: item[0]),
    }


def character_counts(true: Label, predicted: Label) -> tuple[int, int, int]:
    wanted, given = ({at for _, at in characters(label)} for label in (true, predicted))
    return len(wanted & given), len(given), len(wanted)


def intensity(pairs: Sequence[Pair]) -> Section:
    known = [
        (r.label.intensity, p.label.intensity) for r, p in pairs if r.label.intensity is not None
    ]
    if not known:
        return {}
    x, y = np.array(known, float).T
    sample = Sample.of(np.stack([x, y, x * x, y * y, x * y, (x - y) ** 2], 1) / len(known))

    def pearson(moments: Counts) -> Counts:
        x, y, xx, yy, xy, _ = moments.T
        return ratio(xy - x * y, np.sqrt(((xx - x * x) * (yy - y * y)).clip(0).round(12)))

    rmse = sample.figure(lambda moments: np.sqrt(moments[:, -1]))
    return {"posts": len(known), "rmse": rmse, "pearson": sample.figure(pearson)}


def calibration_error(pairs: Sequence[Pair], flag: str) -> Figure | None:
    known = [(getattr(row.label, flag), getattr(prediction, flag)) for row, prediction in pairs]
    known = [pair for pair in known if pair[0] is not None]
    if not known:
        return None
    true, score = np.array(known, float).T
    bins = np.minimum(score * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    gaps = np.eye(CALIBRATION_BINS)[bins] * (score - true)[:, None] / len(known)
    return Sample.of(gaps).figure(lambda totals: np.abs(totals).sum(1))


def false_alarms(pairs: Sequence[Pair]) -> Section:
    """The share of harmless posts that are flagged, by the identity that they mention."""
    alarms = defaultdict(list)
    for row, prediction in pairs:
        if row.label.hate is False and not row.label.offensive:
            flagged = (
                prediction.label.hate if row.label.offensive is None else prediction.label.offensive
            )
            names = mentioned(row)
            for name in (*names, "any") if names else ():
                alarms[name].append(bool(flagged))
    return {name: {"posts": len(own), "rate": mean(own)} for name, own in sorted(alarms.items())}


def mentioned(row: Row) -> set[str]:
    if row.mentions:
        return {row.mentions}
    mentions = find_mentions(split_words(row.text), row.language)
    return {(each.identity.groups or each.identity.targets)[0] for each in mentions}


def _set_figures(
    sets: Sequence[tuple[Set[Hashable], Set[Hashable]]], class_of: Callable[[Any], str]
) -> Section:
    """Precision, recall and F1 over each post's true and predicted items."""
    names = sorted({class_of(item) for pair in sets for items in pair for item in items})
    if not names:
        return {}
    counts = np.zeros((len(sets), len(names), 3))
    for post, (true, predicted) in enumerate(sets):
        for column, items in enumerate((true & predicted, predicted, true)):
            for name, count in Counter(map(class_of, items)).items():
                counts[post, names.index(name), column] = count
    sample = Sample.of(counts)
    classes = {}
    for index, name in enumerate(names):
        own = Sample(sample.totals[:, index])
        figures = {each.__name__: own.figure(each) for each in (precision, recall, f1)}
        classes[name] = figures | {"support": int(own.totals[0, 2])}
    return {
        "posts": len(sets),
        "macro_f1": sample.figure(lambda totals: f1(totals).mean(1)),
        "micro_f1": sample.figure(lambda totals: f1(totals.sum(1))),
        "classes": classes,
    }


def characters(label: Label) -> set[tuple[str | None, int]]:
    return {(s.category, at) for s in label.spans or () for at in range(s.start, s.end)}


def entities(text: str, label: Label) -> set[tuple[str | None, int, int]]:
    """Spans as seqeval counts them: a category, a first word and a last word."""
    words = find_words(text) if label.spans else []
    found = set()
    for span in label.spans or ():
        covered = [
            i for i, (start, end) in enumerate(words) if span.start < end and start < span.end
        ]
        if covered:
            found.add((span.category, covered[0], covered[-1]))
    return found
