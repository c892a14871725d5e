"""What runs for every post must not slow down as the site grows."""

import pytest
from django.db.models.sql.compiler import SQLCompiler

from moderation.models import User, Wellbeing
from moderation.review.order import Desk, lock_next
from tests.helpers import INSULT, draw, store_scores
from tests.statements import plans_of

# These stay small, as do the partial indexes.
MAY_BE_SCANNED = (
    *("controls", "route", "queue", "endpoint", "ruling", "watchterm", "watchedthread"),
    *("annotations_term", "moderation_gold"),
    *("to_score", "unscored_tasks", "stale_tasks", "one_open_review"),
)


def take_in_and_decide(forum, first, id):
    forum.send({"id": id, "text": f"you idiot {id}"})
    store_scores(0.8)
    assert first.judge(INSULT, copies=True)["action"] == "hide"


@pytest.mark.sqlite
def test_no_table_that_grows_is_walked_through(forum, first):
    draw(gold=100, audit=100)
    plans = plans_of(lambda: take_in_and_decide(forum, first, "1"))
    plans = [plan for plan in plans if "inference_deployment" not in plan[0]]
    scans = {step for plan in plans for step in plan if step.startswith("SCAN")}
    assert {step for step in scans if not any(name in step for name in MAY_BE_SCANNED)} == set()
    # Nor is all of one person's work.
    assert not [step for plan in plans for step in plan[1:] if step.endswith("(user_id=?)")]


def test_the_orm_compiles_nothing_to_take_in_lease_or_decide(forum, first, monkeypatch):
    take_in_and_decide(forum, first, "1")
    forum.send({"id": "2", "text": "you idiot 2"})
    store_scores(0.8)
    monkeypatch.delattr(SQLCompiler, "pre_sql_setup")
    assert forum.send({"id": "3", "text": "hello"}).status_code == 201
    assert first.judge(INSULT, copies=True)["action"] == "hide"


@pytest.mark.sqlite
@pytest.mark.parametrize(("cap", "index"), [(None, "riskiest_first"), (0, "by_severity")])
def test_the_next_post_needs_no_sorting_whatever_the_filters(first, cap, index):
    user = Wellbeing.objects.create(user=User.objects.get(), severe_per_hour=cap).user
    *_, plan, _unscored = plans_of(lambda: lock_next(Desk(user, with_copies=True)))
    assert index in plan[0]
    assert not any("TEMP B-TREE" in step for step in plan)
