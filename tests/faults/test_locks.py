from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from inference.versions import serving
from moderation.models import Post, Task
from moderation.review.decisions import lock_post
from moderation.scoring.leases import lease_batch
from moderation.scoring.work import store_predictions
from tests.helpers import NONE, prediction
from tests.site import wait_for


def is_anyone_blocked():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()


@pytest.mark.postgresql
def test_scoring_does_not_deadlock_with_a_decision_on_the_unscored_post(real_commits, forum, first):
    def store():
        try:
            store_predictions(batch, [prediction()], serving())
        finally:
            connection.close()

    forum.send({"id": "1", "text": "you idiot", "language": "en"})
    Task.objects.update(created_at="2020-01-01T00:00Z")
    review, batch = first.lease().json(), lease_batch()
    with ThreadPoolExecutor() as pool, transaction.atomic():
        lock_post(Post.objects.get().pk)
        storing = pool.submit(store)
        wait_for(is_anyone_blocked)
        assert first.decide(review, NONE).status_code == 201
    storing.result()
    post = forum.read("1")
    assert (post["state"], post["prediction"]["verdict"]) == ("decided", "offensive")
