import pytest

from annotations.consensus import merge
from annotations.label import HARMLESS, Label, Span


def vote(*spans, **fields):
    marked = [Span(*span).to_json() for span in spans] or None
    return Label.from_json({"verdict": "hate", "spans": marked, **fields})


def test_the_words_that_both_marked_stay_and_intensities_are_averaged():
    label = merge([vote((0, 10, "insult"), intensity=4), vote((5, 10, "insult"), intensity=7)])
    assert (label.spans, label.intensity) == ((Span(5, 10, "insult"),), 5.5)


def test_spans_that_overlap_by_less_than_half_settle_nothing():
    assert merge([vote((0, 10, "insult")), vote((6, 10, "insult"))]) is None


def test_two_of_three_outvote_other_words():
    votes = [vote((0, 9, "insult")), vote((20, 30, "threat")), vote((0, 9, "insult"))]
    assert merge(votes).spans == (Span(0, 9, "insult"),)


@pytest.mark.parametrize(
    ("answers", "settled"),
    [
        ([["kurds"], ["kurds", "arabs"]], ("kurds",)),
        ([["kurds", "arabs"], ["kurds", "arabs"]], ("arabs", "kurds")),
        ([["kurds"], ["arabs", "turks"]], ("kurds",)),
        ([["kurds"], ["arabs"]], None),
        ([[], [], ["kurds"]], ()),
        ([None, ["kurds"]], ("kurds",)),
        ([None, None], None),
    ],
)
def test_a_vote_for_several_terms_is_split_among_them(answers, settled):
    assert merge([vote(groups=groups) for groups in answers]).groups == settled


def test_a_tied_category_is_unknown():
    label = merge([vote((0, 9, "insult")), vote((0, 9, "threat"))])
    assert (label.spans, label.categories) == ((Span(0, 9, None),), None)


def test_a_verdict_alone_does_not_erase_the_other_vote():
    full = vote((0, 9, "insult"), targets=["gender"], intensity=3)
    assert merge([vote(), full]) == full
    assert merge([HARMLESS, HARMLESS]) == HARMLESS
