"""What a large site's worker keeps must be what a small site counts when asked."""

from dataclasses import replace
from datetime import datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from moderation.figures.keeping import freshness, keep_tallies
from moderation.figures.scope import Scope
from moderation.figures.tallies import no_counts
from moderation.figures.volume import _within, banded
from moderation.find.reversal import reverse
from moderation.models import Bookmark, CountedDay, Post, Queue, Route, Ruling, Task, User
from moderation.pages.supervision.dashboard import TOPICS
from moderation.supervision.gold import mark_gold, unmark_gold
from moderation.triage.chores import catch_up
from moderation.triage.queues import save_route
from tests.helpers import HATE, INSULT, NONE, arrive, ask_for_opinions, automate, draw


@pytest.fixture(autouse=True)
def large(monkeypatch):
    monkeypatch.setattr("moderation.figures.keeping.MOST_COUNTED_LIVE", 0)


@pytest.fixture
def clock(monkeypatch):
    ahead = SimpleNamespace(by=timedelta())
    ahead.now = lambda tz: datetime.now(tz) + ahead.by
    monkeypatch.setattr("django.utils.timezone.datetime", ahead)
    return ahead


def whole_time():
    return Scope(timezone.localdate() - timedelta(30), timezone.localdate())


def figures():
    scopes = (whole_time(), replace(whole_time(), queue=Queue.objects.get(is_default=True)))
    return [
        table.rows for scope in scopes for _, tables in TOPICS.values() for table in tables(scope)
    ]


def counted_when_asked():
    with transaction.atomic():
        Bookmark.objects.all().delete()
        found = figures()
        transaction.set_rollback(True)
    return found


def test_tallies_follow_each_change_to_an_earlier_day(
    forum, first, second, boss, clock, monkeypatch
):
    monkeypatch.setattr("moderation.figures.keeping.SHELF_LIFE", timedelta(100))
    monkeypatch.setattr("moderation.review.undo.UNDO_WINDOW", timedelta(100))
    chief = User.objects.get(username="supervisor")

    def next_day():
        """The worker reads past the day's events, so that they mark no day as changed later."""
        clock.by += timedelta(minutes=1)
        keep_tallies()
        clock.by += timedelta(days=1)
        keep_tallies()
        assert figures() == counted_when_asked()
        assert freshness(whole_time()).uncounted_days == 0

    automate()
    draw(blind=100)
    arrive(forum, "drawn", 0.9, created_at=(timezone.now() - timedelta(9)).isoformat())
    draw(blind=0)
    for name, score in {
        "undone": 0.8,
        "gold": 0.7,
        "voted": 0.6,
        "erased": 0.2,
        "ruled": 0,
    }.items():
        arrive(forum, name, score, f"you idiot, the Kurds {name}")
    next_day()
    drawn = first.judge(HATE)
    review = first.lease().json()
    first.decide(review, NONE)
    first.judge(INSULT)
    ask_for_opinions()
    first.judge(INSULT)
    next_day()
    second.judge(HATE)
    gold = Post.objects.get(external_id="gold")
    mark_gold(gold, by=chief)
    draw(gold=100)
    second.judge(INSULT)
    next_day()
    boss.audit(drawn, "overturned", reason="Banter", **NONE)
    unmark_gold(gold, by=chief)
    next_day()
    assert first.do(review, "undo").status_code == 201
    next_day()
    reverse(Ruling.objects.all(), by=chief)
    forum.delete("/api/v1/posts/erased/")
    catch_up()
    next_day()
    arrive(forum, "drawn", 0.5, "you dear")
    next_day()
    save_route(Route(queue=Queue.objects.create(name="Other")), by=chief)
    keep_tallies()
    catch_up()
    next_day()


def test_a_day_is_counted_again_only_if_it_changed_or_is_old(forum, clock):
    arrive(forum, "1", 0.5)
    for _ in range(2):
        clock.by += timedelta(minutes=1)
        keep_tallies()
    counted = CountedDay.objects.earliest("day").counted_at
    keep_tallies()
    assert CountedDay.objects.earliest("day").counted_at == counted
    clock.by += timedelta(hours=25)
    keep_tallies()
    assert CountedDay.objects.earliest("day").counted_at > counted


def test_an_old_day_is_counted_again_even_when_today_takes_all_the_time(forum):
    arrive(forum, "1", 0.5)
    keep_tallies()
    long_ago = timezone.now() - timedelta(5)
    old = CountedDay.objects.create(day=long_ago.date(), counted_at=long_ago)
    keep_tallies(seconds=0)
    old.refresh_from_db()
    assert old.counted_at > long_ago


def test_the_page_says_how_fresh_it_is_and_no_download_is_partial(forum, supervisor):
    arrive(forum, "1", 0.5)
    assert "up to date" not in supervisor.get("/dashboard/").text
    Task.objects.update(created_at=timezone.now() - timedelta(3))
    keep_tallies(seconds=0)
    assert "still being counted" in supervisor.get("/dashboard/").text
    assert supervisor.get("/dashboard/volume/volume.csv").status_code == 503
    keep_tallies()
    assert "Last brought up to date" in supervisor.get("/dashboard/").text
    assert supervisor.get("/dashboard/volume/volume.csv").status_code == 200

    earlier = timezone.now() - timedelta(hours=1)
    CountedDay.objects.update(right_at=earlier)
    keep_tallies(seconds=0)
    assert freshness(whole_time()).right_at == earlier


def test_the_backlog_is_never_below_none_while_earlier_days_are_uncounted(forum, first, supervisor):
    arrive(forum, "1", 0.5)
    first.judge(NONE)
    Task.objects.update(created_at=timezone.now() - timedelta(3))
    keep_tallies(seconds=0)
    page = supervisor.get("/dashboard/", {"first_day": timezone.localdate()})
    [backlog] = [table for table in page.context["tables"] if table.key == "backlog"]
    assert backlog.rows == [[timezone.localdate(), 0]]


@settings(max_examples=30)
@given(st.lists(st.floats(0, 100_000), min_size=1, max_size=200), st.sampled_from([50, 90]))
def test_a_time_to_decision_is_within_four_percent(minutes, percent):
    counts = no_counts()
    for each in minutes:
        for name, amount in banded(each):
            counts[name] += amount
    expected = np.percentile(minutes, percent)
    assert _within(percent, counts) == pytest.approx(expected, abs=0.1 + 0.04 * expected)
