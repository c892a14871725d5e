from datetime import timedelta

import pytest
from django.utils import timezone

from inference.scorer import Scorer
from inference.versions import serving
from moderation import tasks
from moderation.intake.local import load_samples
from moderation.models import Prediction, Revision, Task
from moderation.scoring.leases import lease_batch, unleased
from moderation.scoring.work import score_waiting, store_predictions
from tests.helpers import live_version, prediction


def send(forum, *texts):
    forum.send([{"id": str(n), "text": text} for n, text in enumerate(texts)])


@pytest.mark.parametrize("text", ["ok lan", "😂😂", "ya 3ayb", "\u200b"])
def test_short_text_is_scored_and_queued(forum, text):
    send(forum, text)
    score_waiting()
    post = forum.read("0")
    assert post["state"] == "queued"
    assert post["prediction"]["model_version"] == live_version().name


def test_every_prediction_is_a_valid_decision(first):
    assert load_samples() == 60
    score_waiting()
    methods = []
    while (leased := first.lease()).status_code == 201:
        methods.append(first.decide(leased.json(), leased.json()["prediction"]).json()["method"])
    assert methods == ["accepted"] * 60


def test_another_language_is_marked_and_goes_ahead_of_cleared_posts(forum, first):
    send(forum, "Thanks, see you at the library on Saturday.", "Сегодня прекрасная погода")
    score_waiting()
    assert forum.read("1")["prediction"]["language_supported"] is False
    review = first.lease().json()
    assert (review["post"]["language"], review["prediction"]) == ("other", None)
    assert first.decide(review, {"verdict": "none"}).json()["method"] == "blind"


def test_a_worker_that_is_told_to_stop_stores_its_batch_and_takes_no_other(forum, monkeypatch):
    def told_meanwhile(scorer, texts):
        monkeypatch.setattr("celery.worker.state.should_stop", 0)
        return whole(scorer, texts)

    whole = Scorer.score
    send(forum, "a", "b" * 50_000, "c" * 50_000)
    monkeypatch.setattr(Scorer, "score", told_meanwhile)
    tasks.score()
    assert Prediction.objects.count() == 2
    assert [each.attempts for each in unleased(timezone.now())] == [0]


def test_a_broken_model_uses_up_no_posts_attempts(forum, monkeypatch):
    send(forum, "a", "b")
    with monkeypatch.context() as broken:
        broken.setattr(Scorer, "score", lambda *_: 1 / 0)
        for _ in range(5):
            score_waiting()
    score_waiting()
    assert Prediction.objects.count() == 2


def test_two_workers_never_share_a_post(forum):
    send(forum, "a", "b")
    assert (len(lease_batch()), len(lease_batch())) == (2, 0)


def test_a_worker_that_outlived_its_lease_stores_nothing(forum):
    send(forum, "you idiot")
    frozen = lease_batch()
    Revision.objects.update(leased_until=timezone.now())
    fresh = lease_batch()
    store_predictions(frozen, [prediction(0.1)], serving())
    assert not Prediction.objects.exists()
    store_predictions(fresh, [prediction(0.9)], serving())
    assert forum.read("0")["prediction"]["scores"]["offensive"] == 0.9


def test_a_post_that_crashes_the_model_goes_to_review_unscored_and_spares_the_rest(
    forum, first, monkeypatch
):
    real = Scorer.score

    def fragile(self, texts):
        if "poison" in texts:
            raise RuntimeError
        return real(self, texts)

    monkeypatch.setattr(Scorer, "score", fragile)
    send(forum, "good morning to you all", "poison", "good evening to you all")
    score_waiting()
    assert [forum.read(n)["prediction"] is not None for n in "012"] == [True, False, True]
    review = first.lease().json()
    assert (review["post"]["text"], review["prediction"]) == ("poison", None)
    assert first.decide(review, {"verdict": "none"}).json()["method"] == "blind"


def test_review_goes_on_when_no_worker_runs(forum, first):
    send(forum, "hello")
    assert first.lease().status_code == 204
    Task.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    review = first.lease().json()
    score_waiting()
    assert first.lease().status_code == 204
    assert first.decide(review, {"verdict": "none"}).json()["method"] == "blind"


def test_long_posts_make_smaller_batches(forum):
    send(forum, *["word " * 9000] * 3)
    assert len(lease_batch()) == 2


@pytest.mark.sqlite
def test_the_worker_finds_posts_through_its_index(db):
    assert "to_score" in unleased(timezone.now()).explain()
