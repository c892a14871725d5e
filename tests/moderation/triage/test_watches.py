from datetime import timedelta

import pytest
from django.utils import timezone

from annotations.models import Term
from annotations.store import settled_labels
from moderation.models import (
    Decision,
    Source,
    Task,
    WatchedThread,
    WatchTerm,
)
from moderation.triage.chores import catch_up
from moderation.watch.pile_ons import hottest
from tests.helpers import (
    arrive,
    automate,
)


def watch(supervisor, phrase, category="insult"):
    form = {"phrase": phrase, "category_id": Term.objects.get(key=category).pk, "days": 7}
    response = supervisor.post("/watch/", form)
    catch_up()
    return response


def test_a_term_raises_matches_and_keeps_them_from_automation(supervisor, forum, first):
    automate()
    watch(supervisor, "zorp")
    arrive(forum, "plain", 0.6)
    arrive(forum, "match", 0.01, "those zorps again")
    review = first.lease().json()
    assert (review["post"]["id"], review["prediction"]["spans"]) == ("match", [])


def test_a_term_queues_recent_allowed_matches_once(supervisor, forum, first):
    arrive(forum, "read", 0.3, "a zorp here")
    first.decide(first.lease().json(), {"verdict": "none"})
    arrive(forum, "removed", 0.3, "a zorp there")
    first.decide(first.lease().json(), {"verdict": "hate"})
    automate()
    for post_id in ("old", "automatic"):
        arrive(forum, post_id, 0.01, f"{post_id} zorp")
    old = Task.objects.filter(revision__post__external_id="old")
    old.update(created_at=timezone.now() - timedelta(days=4))
    watch(supervisor, "zorp")
    reviews = [first.lease().json() for _ in range(2)]
    assert [review["post"]["id"] for review in reviews] == ["read", "automatic"]
    for review in reviews:
        first.decide(review, {"verdict": "none"})
    watch(supervisor, "another")
    assert (first.lease_all(), settled_labels().count()) == ([], 3)


def test_an_expired_term_lets_its_posts_go(supervisor, forum, first):
    automate()
    arrive(forum, "before", 0.01, "one zorp")
    watch(supervisor, "zorp")
    arrive(forum, "after", 0.01, "two zorps")
    WatchTerm.objects.update(expires_at=timezone.now())
    catch_up()
    assert (forum.states("before", "after"), first.lease_all()) == (["allow"] * 2, [])
    assert Decision.objects.count() == 2


@pytest.mark.parametrize(
    ("phrase", "error"),
    [
        ("#", "Give a word"),
        ("@zorp", "Give a word"),
        ("www.a.example", "Give a word"),
        ("ZORP", "already watched"),
    ],
)
def test_a_useless_term_is_refused(supervisor, phrase, error):
    watch(supervisor, "zorp")
    assert error in watch(supervisor, phrase).text


def test_the_hottest_thread_can_be_sent_to_review_for_a_time(supervisor, source, forum, first):
    automate()
    for number in range(3):
        arrive(forum, f"calm{number}", 0.01, thread_id="calm", author="quiet")
    arrive(forum, "a", 0.01, thread_id="hot")
    arrive(forum, "b", 0.95, thread_id="hot", author="loud")
    arrive(forum, "c", 0.95, author="loud")
    assert [each["name"] for each in hottest("thread_id")] == ["hot", "calm"]
    assert [each["name"] for each in hottest("author")] == ["loud", "quiet"]
    form = {"source": Source.objects.get().pk, "thread_id": "hot", "hours": 2}
    assert "Watched thread" in supervisor.post("/watch/threads/", form, follow=True).text
    catch_up()
    arrive(forum, "new", 0.02, thread_id="hot")
    arrive(source("elsewhere"), "theirs", 0.02, thread_id="hot")
    assert first.lease_all() == ["b", "new", "a"]
    WatchedThread.objects.update(expires_at=timezone.now())
    arrive(forum, "later", 0.02, thread_id="hot")
    assert forum.states("later") == ["allow"]
