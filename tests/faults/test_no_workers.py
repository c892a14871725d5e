from datetime import timedelta

import pytest
from django.db.models import F

from moderation.models import Revision, Task
from moderation.scoring.health import unscored
from tests.helpers import NONE, signed_in, store_scores

POST = {"id": "1", "text": "good morning", "language": "en"}


def wait_two_minutes():
    Revision.objects.update(received_at=F("received_at") - timedelta(minutes=2))
    Task.objects.update(created_at=F("created_at") - timedelta(minutes=2))


def test_with_no_broker_and_no_worker_a_post_goes_all_the_way(
    forum, first, monkeypatch, django_capture_on_commit_callbacks, caplog
):
    def refuse(*_, **__):
        raise ConnectionRefusedError

    monkeypatch.setattr("kombu.Producer._publish", refuse)
    monkeypatch.setattr("moderation.waking._quiet_until", 0)
    with django_capture_on_commit_callbacks(execute=True):
        assert forum.send(POST).status_code == 201
    assert "The broker cannot be reached" in caplog.text
    wait_two_minutes()
    decision = first.judge(NONE)
    [event] = forum.get("/api/v1/events/").json()["events"]
    assert event["data"]["decision"]["id"] == decision["id"]


def test_the_pages_say_when_scoring_is_behind(forum, admin, supervisor):
    def said():
        return ["Scoring is behind" in p.text for p in (admin.get("/"), supervisor.get("/queues/"))]

    forum.send(POST)
    assert said() == [False, False]
    wait_two_minutes()
    assert said() == [True, True]
    assert "Scoring is behind" in signed_in("moderator").post("/review/next/").text
    store_scores(0.1)
    assert said() == [False, False]


def test_the_overview_counts_posts_that_went_to_review_unscored(forum, admin):
    forum.send(POST)
    assert admin.get("/").context["waiting"] == 0
    wait_two_minutes()
    assert admin.get("/").context["waiting"] == 1


def test_a_long_import_is_no_cause_for_alarm(forum, admin):
    forum.send(POST)
    wait_two_minutes()
    Revision.objects.update(is_imported=True)
    assert "Scoring is behind" not in admin.get("/").text


@pytest.mark.sqlite
def test_the_oldest_unscored_post_is_found_through_its_index(db):
    plan = unscored(is_imported=False)[:1].explain()
    assert "to_score (is_imported=?)" in plan
    assert "TEMP B-TREE" not in plan
