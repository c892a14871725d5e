import pytest

from moderation.intake.local import load_samples
from moderation.models import Decision, Event, Outbox
from tests.exports import exported
from tests.helpers import CLUSTERS, INSULT, OFFSET_CASES, live_version, store_scores


def span(start, end, category="insult"):
    return {"start": start, "end": end, "category": category}


def lease_text(forum, first, text):
    forum.send({"id": "1", "text": text})
    store_scores(0.5)
    return first.lease().json()


def test_a_correction_is_a_training_label_that_says_how_it_was_made(forum, first, review):
    correction = review["prediction"] | {"spans": [span(11, 18, "threat")], "intensity": 4}
    decision = first.decide(review, correction).json()
    assert (decision["method"], decision["action"]) == ("corrected", "hide")
    assert forum.read("1")["decision"] == decision
    [row] = exported()
    assert (row["id"], row["text"], row["language"]) == ("1", "you idiot, go away", "en")
    assert (row["spans"], row["categories"]) == ([span(11, 18, "threat")], ["threat"])
    assert (row["method"], row["labeller"], row["by_model"]) == ("corrected", "first", False)
    assert (row["prediction"]["spans"], row["model_version"]) == (
        INSULT["spans"],
        live_version().name,
    )
    assert Outbox.objects.get().decision_id == decision["id"]
    assert Event.objects.get(kind="post.decided").details["decision"] == decision["id"]


@pytest.mark.parametrize(
    ("change", "method"),
    [
        ({"method": "corrected"}, "accepted"),
        ({"spans": None, "categories": None, "intensity": None}, "accepted"),
        ({"verdict": "hate", "method": "accepted"}, "corrected"),
        ({"spans": [span(0, 9)]}, "corrected"),
        ({"targets": ["gender"]}, "corrected"),
        ({"intensity": 3}, "corrected"),
    ],
)
def test_the_server_works_out_whether_it_was_accepted(first, review, change, method):
    assert first.decide(review, INSULT | change).json()["method"] == method


def test_fields_left_out_stay_unknown(first, review):
    first.decide(review, {"verdict": "hate"})
    assert [exported()[0][name] for name in ("spans", "targets", "intensity")] == [None] * 3


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"verdict": None}, "verdict"),
        ({"verdict": "none"}, "spans"),
        ({"spans": [span(4, 19)]}, "spans"),
        ({"spans": [span(-1, 3)]}, "spans"),
        ({"spans": [span(4, 4)]}, "spans"),
        ({"spans": [span(0, 9), span(4, 13)]}, "spans"),
        ({"spans": [span(4, 9, "spam")]}, "spans"),
        ({"spans": [{"start": 4, "category": "insult"}]}, "spans.0.end"),
        ({"targets": ["cyclists"]}, "targets"),
        ({"groups": ["gender"]}, "groups"),
        ({"intensity": 11}, "intensity"),
        ({"action": "ban"}, "action"),
    ],
)
def test_a_bad_label_is_refused_and_the_lease_stays(first, review, change, field):
    response = first.decide(review, INSULT | change)
    assert (response.status_code, response.json()["errors"][0]["field"]) == (400, field)
    assert first.decide(review, INSULT).status_code == 201


def test_an_error_can_quote_a_lone_surrogate(first, review):
    url, body = f"/api/v1/reviews/{review['id']}/decision/", r'{"verdict": "\ud800"}'
    assert first.post(url, body, content_type="application/json").status_code == 400


def test_a_double_submit_is_one_decision_and_a_changed_one_is_refused(first, review):
    assert first.decide(review, INSULT).json() == first.decide(review, INSULT).json()
    assert first.decide(review, {"verdict": "none"}).status_code == 409
    assert (Decision.objects.count(), len(exported()), Outbox.objects.count()) == (1, 1, 1)


def test_allowing_old_text_never_reaches_the_edited_post(forum, first, review):
    forum.send({"id": "1", "text": "something far worse"})
    assert first.decide(review, {"verdict": "none"}).status_code == 201
    assert forum.read("1")["decision"] is None
    assert not Outbox.objects.exists()
    assert exported()[0]["text"] == "you idiot, go away"


def test_samples_stay_out_of_training(first):
    store_scores(*[0.5] * load_samples())
    assert first.decide(first.lease().json(), {"verdict": "none"}).status_code == 201
    assert (exported(), Outbox.objects.count()) == ([], 0)


def test_a_prediction_alone_is_no_label(review):
    assert exported() == []


@pytest.mark.parametrize(("text", "word", "start", "end"), OFFSET_CASES)
def test_offsets_hold_from_the_api_to_the_export(forum, first, text, word, start, end):
    review = lease_text(forum, first, text)
    assert first.decide(review, INSULT | {"spans": [span(start, end + 1)]}).status_code == 400
    assert first.decide(review, INSULT | {"spans": [span(start, end)]}).status_code == 201
    [row] = exported()
    assert row["text"][row["spans"][0]["start"] : row["spans"][0]["end"]] == word


@pytest.mark.parametrize(("text", "inside"), [*zip(CLUSTERS, (2, 1, 2), strict=True)])
def test_a_span_inside_a_grapheme_is_refused(forum, first, text, inside):
    response = first.decide(lease_text(forum, first, text), INSULT | {"spans": [span(0, inside)]})
    assert "cuts through" in response.json()["detail"]


def test_an_exported_row_is_one_line_for_any_reader(forum, first):
    first.decide(lease_text(forum, first, "a\u2028b\x85c\r\nd"), {"verdict": "none"})
    assert [row["text"] for row in exported()] == ["a\u2028b\x85c\r\nd"]
