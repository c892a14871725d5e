"""No page and no idle chore does more work because the site has more rows."""

import re
from datetime import timedelta
from itertools import count
from uuid import uuid4

import pytest
from django.db import connection

from moderation import tasks
from moderation.datasets.filters import Filters
from moderation.datasets.freezing import freeze
from moderation.datasets.places import note_places, places
from moderation.datasets.summary import summary_of
from moderation.figures.keeping import keep_tallies
from moderation.find.bulk import decide_in_bulk
from moderation.intake.sources import open_collection
from moderation.language_model.suggesting import next_to_suggest
from moderation.models import Controls, Endpoint, Post, Queue, Ruling, Source, User
from moderation.supervision.gold import mark_gold
from moderation.webhooks.publishing import publish_due
from tests.helpers import INSULT, NONE, arrive, automate, draw, session_of

PAGES = """
/ /figures/ /queues/ /watch/ /automation/ /automation/thresholds/ /posts/reversals/ /gold/ /doubts/
/feedback/ /wellbeing/ /account/ /imports/ /datasets/ /datasets/new/ /synthetic/ /models/ /privacy/
/people/ /sources/ /webhooks/ /language-model/ /taxonomy/ /checks/ /posts/{post}/
/webhooks/{endpoint}/ /webhooks/{endpoint}/?state=pending /webhooks/{endpoint}/?post=read0 /posts/
/posts/?q=idiot /posts/?q=id /posts/?by=author&q=ali /posts/?state=waiting /posts/?state=by_rule
/posts/?state=by_person /posts/?action=hide&language=en&hours=1 /posts/?ruling={threshold}
/decisions/ /decisions/?q=idiot /decisions/?first_day=2001-01-01 /decisions/?person={person}
/decisions/?made=automatic /decisions/?audit=overturned /log/ /log/?kind=post.decided
/log/?first_day=2001-01-01 /dashboard/ /dashboard/prevalence/ /dashboard/people/
/dashboard/agreement/ /dashboard/model/
"""
LARGE = """post revision prediction task review decision event outbox delivery audit storedlabel
example datasetentry"""
# Nearly every row passes such a filter, so the limit is soon reached.
STOPS_SOON = r'FROM "\w+"( WHERE "\w+"."(state" =|created_at" <) %s)?( ORDER BY 1 DESC)? LIMIT'
# These hold only a small share of their tables.
NARROW_INDEXES = (
    "held_posts random_share stale_tasks to_rescore to_score unscored_tasks unpublished"
)


@pytest.fixture
def grow(forum, first, boss, admin, monkeypatch):
    monkeypatch.setattr("moderation.figures.keeping.MOST_COUNTED_LIVE", 0)
    monkeypatch.setattr("moderation.datasets.places.SETTLING", timedelta())
    automate(hide=None)
    chief, numbers = User.objects.get(username="admin"), count()
    Endpoint.objects.create(source=Source.objects.get(), types=["post.decided"], state="paused")

    def add_one_of_everything():
        n = next(numbers)
        draw(blind=100)
        arrive(forum, f"read{n}", 0.9, author="ali", thread_id=str(n // 2))
        draw(blind=0)
        boss.audit(first.judge(INSULT), "overturned", reason="Banter", **NONE)
        mark_gold(Post.objects.latest("id"), by=chief)
        arrive(forum, f"bulk{n}", 0.8)
        bulk = [Post.objects.latest("id").revision_id]
        decide_in_bulk(bulk, "hate", "hide", token=uuid4(), by=chief)
        arrive(forum, f"ruled{n}", 0.01)
        arrive(forum, f"waiting{n}", 0.2)
        open_collection(f"Study {n}", "Refugees", by=chief)
        summary_of(freeze("All", Filters(), by=chief))
        publish_due()
        note_places()
        keep_tallies()

    return add_one_of_everything


def queries_of(work):
    made = []

    def note(execute, sql, values, *rest):
        made.append((sql, values))
        return execute(sql, values, *rest)

    with connection.execute_wrapper(note):
        work()
    return made


def queries_by_page(admin, forum):
    ids = {
        "post": Post.objects.earliest("id").pk,
        "endpoint": Endpoint.objects.get().pk,
        "threshold": Ruling.objects.get(kind="allow").pk,
        "person": User.objects.get(username="first").pk,
    }
    moderator = session_of("first")
    asked = [(admin, url.format(**ids)) for url in PAGES.split()]
    asked += [(moderator, "/feedback/?"), (moderator, "/queues/?"), (forum, "/api/v1/events/")]

    def view(client, url):
        assert client.get(url).status_code == 200, url

    return {page[1]: queries_of(lambda page=page: view(*page)) for page in asked}


def scans(sql, values):
    """The steps that walk a large table, or sort what a column with few values selects from one."""
    tables = {alias: table for table, alias in re.findall(r'"(\w+)" "?([A-Z]\d+)\b', sql)}
    plan = connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}", values).fetchall()
    steps = [step for *_, step in plan]
    for step in steps:
        verb, name, *_ = *step.split(), ""
        if tables.get(name, name).split("_")[-1] not in LARGE.split():
            continue
        is_sorted = step == steps[0] and "USE TEMP B-TREE FOR ORDER BY" in steps
        if verb == "SCAN" and step.split()[-1] not in NARROW_INDEXES.split():
            if not re.search(STOPS_SOON, sql):
                yield step
        elif is_sorted and re.search(r"\((user_id|ruling_id|kind|endpoint_id)=\?", step):
            yield step


def scans_among(queries):
    return [
        step for sql, values in queries if sql.startswith("SELECT") for step in scans(sql, values)
    ]


def test_each_page_takes_a_fixed_number_of_queries(grow, admin, forum):
    counts = []
    for _ in range(2):
        grow()
        grow()
        counts.append({url: len(own) for url, own in queries_by_page(admin, forum).items()})
    assert counts[0] == counts[1]


@pytest.mark.sqlite
def test_no_page_scans_a_large_table(grow, admin, forum):
    grow()
    found = {url: scans_among(own) for url, own in queries_by_page(admin, forum).items()}
    # This one stops at the first few test labels, and about one label in ten is such.
    assert found.pop("/models/") == ["SCAN annotations_storedlabel"]
    assert {url: steps for url, steps in found.items() if steps} == {}


@pytest.mark.sqlite
def test_no_idle_chore_scans_a_large_table(grow, settings):
    grow()
    settings.SENDS_EMAIL = True
    User.objects.update(email="a@example.com", alerts=["threat", "spike", "target", "webhook"])
    Controls.objects.update(retention_days=30)
    Queue.objects.update(has_suggestions=True)
    names = set(settings.CELERY_BEAT_SCHEDULE) - {"score"}
    chores = {name: getattr(tasks, name) for name in names} | {"suggest": next_to_suggest}
    found = {name: scans_among(queries_of(chore)) for name, chore in chores.items()}
    assert {name: steps for name, steps in found.items() if steps} == {}


def test_the_freezing_form_offers_queues_from_before_and_after_the_bookmark(grow, first):
    grow()
    Queue.objects.filter(is_default=True).update(name="Renamed")
    first.judge(INSULT)
    assert places() == {("General", ""), ("Renamed", "")}
