import pytest

from annotations.label import HARMLESS
from inference.decoding import Prediction
from moderation.models import Source
from tests.helpers import live_version


@pytest.fixture
def model_says(monkeypatch, db):
    """For a test of how a label is passed on, which needs to know the label."""

    def set_answer(label=HARMLESS, hate=0.01, offensive=0.02):
        answer = live_version(), Prediction(label, hate, offensive)
        monkeypatch.setattr(
            "moderation.instant.judging.score_on_cpu", lambda texts, _: [answer] * len(texts)
        )

    return set_answer


@pytest.fixture
def queueing(forum, admin):
    admin.post(f"/sources/{Source.objects.get().pk}/queueing/", {"queue": "on"})
