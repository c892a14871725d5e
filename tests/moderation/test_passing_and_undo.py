from datetime import timedelta

import pytest
from django.db.models import F

from annotations.store import settled_labels
from moderation.models import Decision, Review
from moderation.triage.chores import catch_up
from tests.events import end_grace, feed, told
from tests.helpers import (
    INSULT,
    NONE,
    arrive,
    automate,
    queue_predicted,
    run_out_leases,
    signed_in,
    store_scores,
)


def age_decisions(**time):
    ago = timedelta(**time)
    Decision.objects.update(created_at=F("created_at") - ago, announce_at=F("announce_at") - ago)


def test_a_skipped_post_goes_to_others_and_comes_back_in_the_end(first, second, review):
    assert [first.do(review, "skip").status_code for _ in range(2)] == [204, 204]
    assert first.lease_all() == []
    assert second.lease_all() == ["1"]
    run_out_leases()
    assert first.lease_all() == ["1"]


def test_an_escalated_post_goes_to_supervisors_first_with_its_note(forum, first, second, review):
    assert first.do(review, "escalation", note=" ").status_code == 400
    assert first.do(review, "escalation", note="Is this <b>satire?").status_code == 204
    assert second.lease_all() == []
    queue_predicted(forum, "a riskier post", score=0.99)
    page = signed_in("supervisor").post("/review/next/").text
    assert "you idiot, go away" in page
    assert "Is this &lt;b&gt;satire?" in page


def test_an_edit_does_not_shake_off_an_escalation(forum, first, review):
    first.do(review, "escalation", note="Look at this")
    forum.send({"id": "1", "text": "you idiot, go away!", "language": "en"})
    store_scores(0.8)
    assert "Look at this" in signed_in("supervisor").post("/review/next/").text


@pytest.mark.parametrize("verb", ["skip", "escalation"])
def test_passing_on_can_be_undone_until_someone_takes_the_post(first, person, review, verb):
    first.do(review, verb, note="Why")
    again = first.do(review, "undo").json()
    assert again["prediction"] == review["prediction"]
    first.do(again, verb, note="Why")
    assert person("supervisor", "supervisor").lease_all() == ["1"]
    assert first.do(again, "undo").status_code == 409


def test_the_source_hears_of_a_decision_only_after_its_grace(forum, first, review):
    first.decide(review, INSULT | {"grace": True})
    assert (forum.read("1")["state"], forum.read("1")["decision"]) == ("queued", None)
    age_decisions(seconds=6)
    assert forum.read("1")["decision"]["action"] == "hide"


@pytest.mark.parametrize(("seconds", "announced"), [(0, 1), (6, 3)])
def test_an_undone_decision_is_superseded_with_its_label(forum, first, review, seconds, announced):
    old = first.decide(review, INSULT | {"grace": True}).json()
    age_decisions(seconds=seconds)
    again = first.do(review, "undo").json()
    assert first.do(review, "undo").json()["id"] == again["id"]
    assert (forum.read("1")["decision"], settled_labels().count()) == (None, 0)
    new = first.decide(again, {"verdict": "none"}).json()
    assert Decision.objects.get(pk=new["id"]).supersedes_id == old["id"]
    assert forum.read("1")["decision"] == new
    assert (settled_labels().count(), len(told(forum))) == (1, announced)


def test_an_undone_post_that_is_abandoned_goes_on_without_the_first_opinion(first, review):
    first.decide(review, {"verdict": "hate", "groups": ["roma"]})
    first.do(review, "undo")
    run_out_leases()
    page = signed_in("moderator").post("/review/next/").text
    assert "you idiot, go away" in page
    assert '"groups": ["roma"]' not in page


def test_only_ones_own_recent_decision_can_be_undone(first, second, review):
    first.decide(review, INSULT)
    assert second.do(review, "undo").status_code == 404
    age_decisions(minutes=31)
    assert first.do(review, "undo").status_code == 409
    assert Review.objects.get().state == "decided"


def test_removing_for_another_reason_makes_no_label(forum, first, review):
    assert first.decide(review, {}).status_code == 400
    assert first.decide(review, {"other_reason": True, "action": "allow"}).status_code == 400
    decision = first.decide(review, {"other_reason": True}).json()
    assert [decision[name] for name in ("action", "verdict", "method")] == ["remove", None, None]
    assert (forum.read("1")["state"], settled_labels().count()) == ("decided", 0)


def test_a_released_post_is_free_at_once(first, second, review):
    first.do(review, "release")
    assert second.lease_all() == ["1"]


@pytest.mark.parametrize(("seconds", "heard"), [(0, ["hide"]), (6, ["hide", "allow", "hide"])])
def test_undoing_a_second_review_restores_the_decision_before(forum, first, seconds, heard):
    automate()
    for id in "12":
        arrive(forum, id, 0.99, "you idiot")
        forum.post("/api/v1/reports/", {"id": id, "reporter": "ali"})
    catch_up()
    review = first.lease(copies=True).json()
    first.decide(review, NONE | {"grace": True, "copies": True})
    age_decisions(seconds=seconds)
    first.do(first.do(review, "undo").json(), "release")
    end_grace()
    catch_up()
    events = [event["data"] for event in feed(forum)["events"]]
    for id in "12":
        assert [each["action"] for each in events if each["post_id"] == id] == heard
    assert (forum.states("1", "2"), sorted(first.lease_all())) == (["hide"] * 2, ["1", "2"])
