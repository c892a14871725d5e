from random import Random

import pytest
from sklearn.metrics import f1_score

from annotations.label import HARMLESS, Label
from annotations.rows import Row
from inference.decoding import Prediction, uncertainty
from inference.evaluation.comparison import Case, compare_groups, compare_heads
from inference.evaluation.gate import compare, refusals


def said(offensive, **fields):
    return Prediction(
        Label.from_json(HARMLESS.to_json() | {"verdict": None, "offensive": offensive} | fields),
        0,
        0,
    )


def cases(count, live_errors, candidate_errors, language="en"):
    """Each model is wrong on the posts whose numbers are given."""
    return [
        Case(
            Row(n, "text", Label(offensive=bool(n % 2)), language),
            *(said(bool(n % 2) != (n in errors)) for errors in (live_errors, candidate_errors)),
        )
        for n in range(count)
    ]


def alike(count, true, live, candidate, language="en"):
    return [Case(Row(n, "text", true, language), live, candidate) for n in range(count)]


def reasons(site, bundled=()):
    return [" ".join(each).strip() for each in refusals(compare(site, bundled))]


def test_the_figures_are_scikit_learns():
    random = Random(0)
    own = cases(200, random.sample(range(200), 50), random.sample(range(200), 20))
    true = [case.row.label.offensive for case in own]
    heads = compare_heads(own)
    assert list(heads) == ["overall", "offensive"]
    for side in ("live", "candidate"):
        wanted = f1_score(true, [getattr(c, side).label.offensive for c in own], average="macro")
        assert heads["overall"][side]["value"] == pytest.approx(wanted, abs=1e-4)


def test_the_interval_is_of_the_paired_difference():
    overall = compare_heads(cases(400, range(110), range(100)))["overall"]
    assert overall["live"]["high"] > overall["candidate"]["value"]
    assert overall["gain"]["low"] > 0


def test_a_gain_that_may_well_be_chance_is_no_gain():
    assert reasons(cases(200, range(21), range(30, 50))) == ["no_better"]
    assert reasons(cases(200, range(30), range(30, 50))) == []


def test_a_languages_own_labels_outrank_the_bundled_check():
    english, check = cases(200, range(60), ()), cases(100, (), range(30), "tr")
    calm = alike(10, HARMLESS, said(False), said(False), "tr")
    hate = alike(10, Label(True, True), *[said(True, hate=True)] * 2, "tr")
    assert reasons(english + calm + hate[1:], check) == ["check_worse tr"]
    assert reasons(english + calm + hate, check) == []


@pytest.mark.parametrize(("is_swapped", "found"), [(False, ["no_better"]), (True, [])])
def test_a_few_false_cries_of_hate_weigh_less_than_much_missed_abuse(is_swapped, found):
    rude, order = Label(False, True), -1 if is_swapped else 1
    own = alike(100, HARMLESS, said(False), said(False)) + alike(57, rude, said(True), said(True))
    own += alike(40, rude, *(said(True), said(False))[::order])
    own += alike(3, rude, *(said(True, hate=True), said(True))[::order])
    assert reasons(own)[:1] == found


def test_harmless_labels_alone_cannot_pass_a_model_that_flags_nothing():
    own = alike(100, HARMLESS, said(False), said(False)) + alike(
        20, HARMLESS, said(True), said(False)
    )
    assert reasons(own, cases(100, (), range(1, 100, 2))) == ["check_worse en"]


def test_learning_only_a_new_group_is_a_gain():
    true = Label(True, True, groups=("druze",))
    live, new = said(True, hate=True), said(True, hate=True, groups=["druze"])
    own = alike(20, true, live, new)
    assert reasons(own + cases(100, (), ())) == []


def test_groups_are_compared_on_abuse_and_on_harmless_mentions():
    abuse = Case(
        Row(1, "text", Label(True, True, groups=("kurds",)), "en"), said(False), said(True)
    )
    mention = Case(Row(2, "Kurds sing", HARMLESS, "en"), said(False), said(True))
    found = compare_groups([abuse, mention])["kurds"]
    assert {side: each["gain"]["value"] for side, each in found.items()} == {
        "caught": 1,
        "spared": -1,
    }


def test_uncertainty_counts_doubt_between_hate_and_mere_offence():
    assert (uncertainty(0, 0), uncertainty(1, 1)) == (0, 0)
    assert (
        uncertainty(0.5, 1) == uncertainty(0, 0.5) < uncertainty(1 / 3, 2 / 3) == pytest.approx(1)
    )
