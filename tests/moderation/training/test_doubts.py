from datetime import timedelta

import pytest

from annotations.label import HARMLESS, Label
from annotations.store import settled_labels
from moderation.tasks import score
from moderation.training.promotion import promote
from tests.helpers import NONE
from tests.training import WordScorer, import_rows


@pytest.fixture(autouse=True)
def at_once(monkeypatch, train):
    monkeypatch.setattr("moderation.training.doubts.SETTLING", timedelta())


def listed(client):
    score()
    return {
        row["doubt"].label.example.text: row["doubt"]
        for row in client.get("/doubts/").context["rows"]
    }


def test_only_confident_contradictions_are_listed_the_surest_first(supervisor):
    rude = Label(False, True)
    rows = {"an idiot": HARMLESS, "a cat": rude, "a dog": HARMLESS, "you idiot": rude}
    import_rows([(text, label, "train") for text, label in rows.items()])
    import_rows([("ты idiot", HARMLESS, "train")], "other")
    import_rows([("a tested idiot", HARMLESS, "test")])
    assert list(listed(supervisor)) == ["a cat", "an idiot"]


def test_a_text_that_crashes_the_model_is_read_only_once(supervisor, monkeypatch):
    import_rows([("poison", HARMLESS, "train")])
    with monkeypatch.context() as poisoned:
        poisoned.setattr(WordScorer, "score", lambda _, texts: [1 / 0 for _ in texts])
        with pytest.raises(ZeroDivisionError):
            score()
        score()
    import_rows([("an idiot", HARMLESS, "train")])
    assert list(listed(supervisor)) == ["an idiot"]


def test_a_label_can_be_confirmed_or_withdrawn(supervisor):
    import_rows([("an idiot", HARMLESS, "train"), ("the idiot", HARMLESS, "train")])
    doubts = listed(supervisor)
    supervisor.post(f"/doubts/{doubts['an idiot'].pk}/")
    supervisor.post(f"/doubts/{doubts['the idiot'].pk}/", {"wrong": ""})
    assert listed(supervisor) == {}
    assert [each.example.text for each in settled_labels()] == ["an idiot"]


def test_a_moderators_label_is_settled_by_an_audit(forum, first, boss, supervisor):
    forum.send({"id": "1", "text": "you idiot", "language": "en"})
    score()
    decision = first.judge(NONE)
    [doubt] = listed(supervisor).values()
    supervisor.post(f"/doubts/{doubt.pk}/", {"wrong": ""})
    assert (doubt.decision, settled_labels().count()) == (decision["id"], 1)
    boss.audit(decision)
    assert listed(supervisor) == {}


def test_nobody_confirms_their_own_label(forum, boss, supervisor, admin):
    forum.send({"id": "1", "text": "you idiot", "language": "en"})
    score()
    boss.judge(NONE)
    supervisor.post(f"/doubts/{listed(admin)['you idiot'].pk}/")
    assert (len(listed(supervisor)), len(listed(admin))) == (0, 1)


def test_a_new_version_reads_the_labels_again(labels, train, supervisor):
    import_rows([("not so zorpy", HARMLESS, "dev")])
    assert "not so zorpy" not in listed(supervisor)
    promote(train(), by=None)
    assert list(listed(supervisor)) == ["not so zorpy"]
