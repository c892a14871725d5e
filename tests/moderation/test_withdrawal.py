from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.models import Post, Task
from moderation.triage.chores import catch_up
from tests.events import end_grace, told
from tests.helpers import INSULT, arrive, automate, draw, settled, store_scores


def withdraw(source, id="1"):
    return source.post("/api/v1/withdrawals/", {"id": id})


def test_a_withdrawn_post_leaves_the_queue_and_keeps_its_text(forum, first):
    arrive(forum, "1", 0.8)
    assert withdraw(forum).json() == withdraw(forum).json()
    assert (first.lease_all(), forum.states("1")) == ([], ["withdrawn"])
    assert forum.read("1")["text"] == "you idiot 1"
    assert told(forum) == [("post.closed", "withdrawn", None)]


@pytest.mark.parametrize("verb", ["decision", "skip", "escalation", "renewal"])
def test_whoever_holds_it_cannot_bring_it_back(forum, first, second, review, verb):
    withdraw(forum)
    assert first.do(review, verb, note="Why", **INSULT).status_code == 409
    assert (second.lease_all(), settled()) == ([], [])


def test_its_decision_and_label_stay_and_its_checks_end(forum, first, review):
    draw(audit=100)
    first.decide(review, INSULT)
    forum.post("/api/v1/appeals/", {"id": "1"})
    withdraw(forum)
    assert (forum.read("1")["appeal"]["state"], settled()) == (
        "lapsed",
        [("offensive", "accepted")],
    )
    assert told(forum) == [
        ("post.decided", "decided", "hide"),
        ("post.closed", "withdrawn", "hide"),
    ]
    assert first.do(review, "undo").data["detail"] == "The author has deleted this post."
    assert not Task.objects.filter(state="waiting").exists()


def test_no_threshold_decides_a_post_that_was_withdrawn_before_its_score(forum):
    automate()
    forum.send({"id": "1", "text": "you idiot", "language": "en"})
    withdraw(forum)
    store_scores(0.99)
    catch_up()
    assert forum.states("1") == ["withdrawn"]


def test_only_a_later_edit_brings_it_back(forum, first):
    arrive(forum, "1", 0.8)
    withdraw(forum)
    post = {"id": "1", "text": "you idiot 1"}
    restored = post | {"edited_at": timezone.now() + timedelta(seconds=1)}
    receipts = forum.send([post, post | {"text": "a late retry"}, restored, restored]).data
    assert [each["outcome"] for each in receipts] == ["withdrawn"] * 2 + ["edited", "unchanged"]
    store_scores(0.8)
    assert first.lease_all() == ["1"]
    withdraw(forum)
    assert forum.send(restored).data["outcome"] == "withdrawn"


def test_it_can_still_be_held_and_erased(forum, admin, review):
    withdraw(forum)
    hold = f"/posts/{Post.objects.get().pk}/hold/"
    admin.post(hold)
    assert forum.delete("/api/v1/posts/1/").data == {"erased": 0, "held": 1}
    admin.post(hold, {"lift": ""})
    assert (forum.states("1"), withdraw(forum).status_code) == (["erased"], 200)


def test_deleting_a_held_post_withdraws_it_meanwhile(forum, first, admin):
    arrive(forum, "1", 0.8)
    admin.post(f"/posts/{Post.objects.get().pk}/hold/")
    forum.delete("/api/v1/posts/1/")
    assert (forum.states("1"), first.lease_all()) == (["withdrawn"], [])


def test_a_source_withdraws_only_its_own_posts(source, review):
    assert withdraw(source("other")).status_code == 404


@pytest.mark.parametrize(("is_told", "action"), [(True, "hide"), (False, None)])
def test_an_undo_leaves_a_withdrawn_copy_as_its_source_knows_it(forum, first, is_told, action):
    for id in "12":
        arrive(forum, id, 0.8, "you idiot")
    review = first.lease(copies=True).json()
    first.decide(review, INSULT | {"copies": True, "grace": not is_told})
    withdraw(forum, "2")
    assert first.do(review, "undo").status_code == 201
    end_grace()
    assert (forum.read("2")["decision"] or {}).get("action") == action
    assert ("post.closed", "withdrawn", action) in told(forum)
    assert settled() == []


def test_no_edit_brings_back_a_post_whose_erasure_waits_for_a_hold(forum, admin):
    arrive(forum, "1", 0.8)
    admin.post(f"/posts/{Post.objects.get().pk}/hold/")
    forum.delete("/api/v1/posts/1/")
    edit = {"id": "1", "text": "more", "edited_at": timezone.now() + timedelta(seconds=1)}
    assert (forum.send(edit).data["outcome"], forum.states("1")) == ("withdrawn", ["withdrawn"])
