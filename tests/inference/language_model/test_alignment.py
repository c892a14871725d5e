import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.offsets import check_spans
from inference.language_model.alignment import align
from tests.helpers import OFFSET_CASES, awkward_text

CLAUSE = "hepsini bu ülkeden kovmak lazım"


def found(text, *quotes):
    return [text[span.start : span.end] for span in align(text, [(q, "insult") for q in quotes])]


@pytest.mark.parametrize(("text", "word", "start", "end"), OFFSET_CASES)
def test_offsets_count_code_points(text, word, start, end):
    [span] = align(text, [(word, "insult")])
    assert (span.start, span.end) == (start, end)


@pytest.mark.parametrize(
    ("quote", "is_kept"),
    [
        ("hepsini bu ulkeden kovmak lazım", True),
        ("hepsini bu ulkeden kovmak lazim", True),
        ("hepsin bu ulkedenn kovmak lazım", True),
        ("hepsin bu ulkedenn kovmk lazım", False),
        ("HEPSİNİ BU ÜLKEDEN KOVMAK LAZIM", True),
        ("hepsi hain", False),
    ],
)
def test_a_quote_may_be_off_by_three_edits_but_not_four(quote, is_kept):
    assert found(f"Bence {CLAUSE}, artık yeter", quote) == [CLAUSE] * is_kept


@pytest.mark.parametrize("quote", ["", " ", "x", "ass", "pig", "kill", "idiot", "a.*", "(?"])
def test_a_tiny_quote_does_not_match_just_anything(quote):
    assert found("a big class will not riot", quote) == []


def test_a_stem_is_found_inside_its_word_but_a_whole_word_comes_first():
    assert found("bu salaklar", "salak") == ["salak"]
    assert align("salaklar salak", [("salak", "insult")])[0].start == 9


def test_the_closest_match_wins_and_leaves_out_the_punctuation():
    assert found("stupid doges, stupid dogs!", "stupid dogz") == ["stupid dogs"]
    assert found("يا حِمار، اسكت", "يا حمار") == ["يا حِمار"]


def test_repeated_quotes_land_apart_and_a_surplus_one_is_dropped():
    spans = align("idiot, idiot, idiom", [("idiot", "insult")] * 3)
    assert [(span.start, span.end) for span in spans] == [(0, 5), (7, 12)]


def test_a_slur_inside_a_threat_belongs_to_the_threat():
    spans = align("kill the rats now", [("rats", "insult"), ("kill the rats", "threat")])
    assert [(span.start, span.end, span.category) for span in spans] == [(0, 13, "threat")]


def test_a_repetitive_post_cannot_stall_the_search():
    started = time.monotonic()
    assert found("ab " * 16_000, "ab " * 300 + "cccccccc") == []
    assert time.monotonic() - started < 3


@given(awkward_text, st.data())
def test_any_quotes_give_spans_that_a_decision_may_hold(text, data):
    pieces = st.slices(len(text)).map(lambda place: text[place.start : place.stop])
    quotes = data.draw(st.lists(pieces | pieces.map("{}z".format) | awkward_text, max_size=4))
    check_spans(text, align(text, [(quote, "insult") for quote in quotes]))
