from random import Random

import numpy as np
import pytest
from seqeval.metrics import f1_score as seqeval_f1
from sklearn.metrics import f1_score, precision_score

from annotations.label import Label, Span
from annotations.rows import Row
from inference.decoding import Prediction
from inference.evaluation.measures import (
    Pair,
    calibration_error,
    false_alarms,
    intensity,
    measure,
    scheme,
    spans,
)


def pair(true, predicted, text="1 2 3 4 5 6 7 8", score=0.5):
    return Pair(Row(1, text, true, "en"), Prediction(predicted, score, score))


def test_scheme_figures_match_scikit_learn():
    random = Random(0)
    true, predicted = (random.choices(["none", "offensive", "hate"], k=200) for _ in range(2))
    labels = [
        [Label.from_json({"verdict": each}) for each in two]
        for two in zip(true, predicted, strict=True)
    ]
    figures = scheme([pair(*two) for two in labels], "verdict")
    macro = figures["macro_f1"]
    assert macro["value"] == pytest.approx(f1_score(true, predicted, average="macro"), abs=1e-4)
    assert macro["high"] - macro["low"] == pytest.approx(0.13, abs=0.02)
    wanted = precision_score(true, predicted, labels=["hate"], average="micro")
    assert figures["classes"]["hate"]["precision"]["value"] == pytest.approx(wanted, abs=1e-4)
    assert sum(figures["confusion"]["hate"].values()) == true.count("hate")


def test_exact_span_f1_matches_seqeval():
    random = Random(0)

    def draw():
        first, length, category = (
            random.randrange(3),
            random.randint(1, 2),
            random.choice(["insult", "threat"]),
        )
        tags = ["O"] * 8
        tags[first : first + length] = [f"B-{category}", f"I-{category}"][:length]
        return Label(spans=(Span(2 * first, 2 * (first + length) - 1, category),)), tags

    true, predicted = ([draw() for _ in range(100)] for _ in range(2))
    ours = spans([pair(a[0], b[0]) for a, b in zip(true, predicted, strict=True)])["seqeval"][
        "micro_f1"
    ]
    theirs = seqeval_f1([tags for _, tags in true], [tags for _, tags in predicted])
    assert ours["value"] == pytest.approx(theirs, abs=1e-4)


def test_character_f1_counts_two_empty_answers_as_right():
    half = pair(Label(spans=(Span(0, 4, "insult"),)), Label(spans=(Span(2, 6, "threat"),)))
    figures = spans([half, pair(Label(spans=()), Label(spans=()))])
    assert (figures["character_f1"]["value"], figures["mean_character_f1"]["value"]) == (0.5, 0.75)
    assert figures["characters_by_category"]["micro_f1"]["value"] == 0


def test_intensity_and_calibration():
    true, predicted = [0, 2, 5, 9], [1, 2, 7, 6]
    figures = intensity(
        [pair(Label(intensity=a), Label(intensity=b)) for a, b in zip(true, predicted, strict=True)]
    )
    assert figures["pearson"]["value"] == pytest.approx(
        np.corrcoef(true, predicted)[0, 1], abs=1e-4
    )
    assert figures["rmse"]["value"] == pytest.approx(3.5**0.5, abs=1e-4)
    overconfident = [pair(Label(hate=each), Label(), score=0.9) for each in (True, False)]
    assert calibration_error(overconfident, "hate")["value"] == 0.4


def test_false_alarms_are_counted_by_the_group_that_is_named():
    harmless, flagged = Label(False, False), Label(True, True)
    alarms = false_alarms([pair(harmless, each, "Kurds dance") for each in (harmless, flagged)])
    assert alarms["kurds"]["rate"]["value"] == 0.5


def test_unknown_fields_are_left_out():
    report = measure([pair(Label(offensive=True), Label(True, True))])
    assert report.keys() == {"posts", "schemes", "calibration_error"}
    assert report["schemes"].keys() == {"offensive"}
