from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from moderation.models import Outbox
from moderation.webhooks.publishing import due, publish_due
from tests.events import feed
from tests.helpers import INSULT, arrive, automate, queue


def posts(page):
    return [event["data"]["post_id"] for event in page["events"]]


@pytest.fixture
def five(forum):
    automate()
    queue(forum, *[0.99] * 5)


def test_the_cursor_gives_each_event_once(forum, five):
    one = feed(forum, limit=3)
    two = feed(forum, limit=3, cursor=one["cursor"])
    assert (posts(one), one["has_more"]) == (["0", "1", "2"], True)
    assert (posts(two), two["has_more"]) == (["3", "4"], False)
    assert feed(forum, cursor=two["cursor"]) == two | {"events": []}
    assert feed(forum, limit=3) == one


def test_a_backlog_that_is_not_yet_published_counts_as_more(forum, five, monkeypatch):
    monkeypatch.setattr("moderation.webhooks.publishing.AT_ONCE", 2)
    assert (posts(page := feed(forum)), page["has_more"]) == (["0", "1"], True)


def test_an_event_that_commits_after_a_later_one_is_not_missed(forum, five):
    slow = Outbox.objects.earliest("id")
    Outbox.objects.filter(pk=slow.pk).delete()
    cursor = feed(forum)["cursor"]
    slow.save()
    assert posts(feed(forum, cursor=cursor)) == ["0"]


def test_publishers_at_once_give_each_event_one_place(real_commits, forum):
    automate()
    queue(forum, *[0.99] * 100)

    def publish(_):
        publish_due()
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(publish, range(6)))
    assert sorted(Outbox.objects.values_list("position", flat=True)) == list(range(1, 101))


def test_a_source_sees_only_its_own_events(source, five):
    assert feed(source("other")) == {"events": [], "cursor": 0, "has_more": False}


@pytest.mark.parametrize(
    ("query", "status"),
    [("cursor=x", 400), ("cursor=-1", 400), ("limit=501", 400), (f"cursor={2**70}", 409)],
)
def test_a_bad_cursor_is_refused_and_not_taken_for_an_empty_feed(forum, five, query, status):
    assert forum.get(f"/api/v1/events/?{query}").status_code == status


@pytest.mark.parametrize("count", [1, 20])
def test_a_poll_takes_a_fixed_number_of_queries(forum, first, django_assert_num_queries, count):
    queue(forum, *[0.8] * count)
    for _ in range(count):
        first.judge(INSULT)
    publish_due()
    with django_assert_num_queries(5):
        assert len(posts(feed(forum))) == count


@pytest.mark.sqlite
def test_the_workers_tick_reads_only_what_is_unpublished(db):
    assert "INDEX unpublished" in due().values_list("source").distinct().explain()


def test_a_late_poll_gets_no_allow_of_a_wording_that_has_been_edited(forum):
    automate()
    arrive(forum, "1", 0.01)
    publish_due()
    forum.send({"id": "1", "text": "much worse"})
    one = feed(forum, limit=1)
    assert (one["events"], one["has_more"]) == ([], True)
    [event] = feed(forum, cursor=one["cursor"])["events"]
    assert (event["data"]["cause"], event["data"]["action"]) == ("edited", None)
