"""A burst of posts does not slow the desk, even while PostgreSQL thinks that none is waiting."""

import pytest
from django.db import connection

from moderation.models import Task, User
from moderation.review.leases import lease_next
from moderation.review.order import Desk
from tests.helpers import NONE, queue

pytestmark = pytest.mark.postgresql

BURST = 250


def ask(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else None


def wordings_read():
    [(rows,)] = ask(
        "SELECT idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'moderation_revision'"
    )
    return rows


@pytest.mark.parametrize("with_copies", [False, True])
def test_a_lease_reads_only_the_head_of_the_queue(forum, first, with_copies):
    queue(forum, *(n / BURST for n in range(BURST)))
    Task.objects.update(state=Task.State.DONE)
    ask("ANALYZE")
    Task.objects.update(state=Task.State.WAITING)
    ask("SET LOCAL enable_seqscan = off")  # as in tables of a real size
    before = wordings_read()

    review = lease_next(Desk(User.objects.get(username="first"), with_copies=with_copies))

    assert review.task.risk == max(Task.objects.values_list("risk", flat=True))
    assert wordings_read() - before < BURST / 5
    assert ask("SHOW enable_sort") == [("on",)]


def test_the_desks_queries_are_not_planned_for_every_post(forum, first):
    queue(forum, *(n / 20 for n in range(12)))
    for _ in range(12):
        first.judge(NONE)

    [(reused,)] = ask(
        "SELECT sum(generic_plans) FROM pg_prepared_statements"
        " WHERE statement LIKE '%ORDER BY%risk%SKIP LOCKED'"
    )
    assert reused > 0


def test_a_burst_has_the_tasks_analysed_however_many_there_are(db):
    [(options,)] = ask("SELECT reloptions FROM pg_class WHERE relname = 'moderation_task'")

    assert "autovacuum_analyze_scale_factor=0" in options
