from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from inference.versions import serving
from moderation.models import Post, Prediction, Revision, Task
from moderation.review.decisions import lock_post
from moderation.scoring.leases import lease_batch
from moderation.scoring.storing import attach
from moderation.scoring.work import store_predictions
from tests.helpers import NONE, prediction
from tests.site import wait_for


def is_anyone_blocked():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()


def decide_during(work, moderator, review):
    """The decision has its post's lock first, and is made once `work` waits for a lock."""

    def apart():
        try:
            with transaction.atomic():
                work()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool, transaction.atomic():
        lock_post(Post.objects.get().pk)
        working = pool.submit(apart)
        wait_for(is_anyone_blocked)
        assert moderator.decide(review, NONE).status_code == 201
    working.result()


@pytest.mark.postgresql
def test_scoring_does_not_deadlock_with_a_decision_on_the_unscored_post(real_commits, forum, first):
    forum.send({"id": "1", "text": "you idiot", "language": "en"})
    Task.objects.update(created_at="2020-01-01T00:00Z")
    review, batch = first.lease().json(), lease_batch()
    decide_during(lambda: store_predictions(batch, [prediction()], serving()), first, review)
    post = forum.read("1")
    assert (post["state"], post["prediction"]["verdict"]) == ("decided", "offensive")


@pytest.mark.postgresql
def test_a_rollback_does_not_deadlock_with_a_decision_on_the_prediction_that_it_brings_back(
    real_commits, forum, first, review
):
    again = [(Revision.objects.get(), prediction(), serving()["en"])]
    decide_during(lambda: attach(again), first, review)
    assert (forum.read("1")["state"], Prediction.objects.count()) == ("decided", 1)
