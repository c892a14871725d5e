import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.digests import copy_digest
from annotations.label import Label, LabelError, Span
from annotations.offsets import GRAPHEME, check_spans, grapheme_edges, widen
from annotations.schemes import SCHEMES
from tests.helpers import CLUSTERS, INSULT, awkward_text


def test_unknown_is_not_empty():
    label = Label.from_json({"offensive": True})
    assert (label.verdict, label.hate, label.spans, label.categories) == (None, None, None, None)
    assert Label.from_json({"spans": []}).categories == ()


def test_each_flag_implies_what_it_can_of_the_other():
    assert Label.from_json({"hate": True}).verdict == "hate"
    assert Label.from_json({"offensive": False}).verdict == "none"


def test_a_label_survives_json():
    label = Label.from_json(INSULT)
    assert Label.from_json(label.to_json()) == label


@pytest.mark.parametrize(
    ("value", "field"),
    [
        ({"verdict": "rude"}, "verdict"),
        ({"verdict": "none", "hate": True}, "verdict"),
        ({"hate": 1}, "hate"),
        ({"hate": True, "offensive": False}, "offensive"),
        ({"spans": [{"start": "0", "end": 1}]}, "spans"),
        ({"targets": "gender"}, "targets"),
        ({"intensity": 11}, "intensity"),
        ({"intensity": float("nan")}, "intensity"),
    ],
)
def test_a_bad_label_names_its_field(value, field):
    with pytest.raises(LabelError) as caught:
        Label.from_json(value)
    assert caught.value.field == field


@pytest.mark.parametrize(
    ("text", "inside"), [*zip(CLUSTERS, (2, 1, 2), strict=True), ("a\r\nb", 2)]
)
def test_a_span_cannot_split_a_grapheme(text, inside):
    check_spans(text, [Span(0, len(text), "insult")])
    with pytest.raises(LabelError, match="cuts through"):
        check_spans(text, [Span(0, inside, "insult")])


@given(awkward_text.filter(bool), st.data())
def test_a_range_is_valid_exactly_when_widening_leaves_it_alone(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    left, right = widen(start, end, grapheme_edges(text))
    check_spans(text, [Span(left, right, None)])
    parts = (text[:left], text[left:right], text[right:])
    assert [g for part in parts for g in GRAPHEME.findall(part)] == GRAPHEME.findall(text)
    if (left, right) != (start, end):
        with pytest.raises(LabelError):
            check_spans(text, [Span(start, end, None)])


def test_copies_ignore_case_handles_links_and_spacing_but_not_emoji():
    assert copy_digest("@ali IRKÇI  İnsan https://a.example/1") == copy_digest("ırkçı insan @veli")
    assert copy_digest("nice 🙂") != copy_digest("nice 🐷")


def test_class_schemes_are_views_of_one_label():
    label = Label(True, True, categories=("exclusion", "threat"), targets=("sexual_orientation",))
    assert {name: view(label) for name, view in SCHEMES.items()} == {
        "hate": "hate",
        "offensive": "offensive",
        "verdict": "hate",
        "4-class": "insult_or_threat",
        "6-class": "threat",
        "homophobia": "homophobic",
        "arabic-7": "gender",
    }
    assert {view(Label()) for view in SCHEMES.values()} == {None}
