"""The fault run's checks can fail: each loss that they look for is staged here."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotations.models import StoredLabel
from benchmarks.faults import records
from benchmarks.faults.ledger import Heard, Lease, Ledger, Ruled
from benchmarks.faults.poison import KILLS
from moderation.models import Decision, Event, Post, Revision, Task
from moderation.webhooks.outbox import announce_scores
from tests.helpers import INSULT, queue

NOW = timezone.now()
LEASE = Lease("0", NOW, NOW + timedelta(minutes=5))


@pytest.fixture
def ledger(forum, first):
    """Two scored posts, of which the first is decided."""
    records.subscribe("forum", "http://127.0.0.1/")
    queue(forum, 0.9, 0.6)
    id = first.judge(INSULT)["id"]
    return Ledger(
        posts={"0": "you idiot 0", "1": "you idiot 1"},
        leases=[LEASE],
        decisions=[Ruled(id, "0", "offensive")],
        webhooks=[Heard("event", "0", id, "offensive", NOW)],
    )


def second():
    return Revision.objects.filter(post__external_id="1")


def score_the_poison(ledger):
    second().update(text=KILLS)
    ledger.posts["1"] = KILLS


def log_it_twice(ledger):
    Event.objects.create(kind=Event.Kind.DECIDED, details={"decision": ledger.decisions[0].id})


def forget_the_decision(ledger):
    ledger.decisions.clear()


LOSSES = [
    ("is not stored once", lambda ledger: ledger.posts.update({"2": "lost"})),
    ("is not stored once", lambda _: second().update(text="changed")),
    ("is not queued", lambda _: Task.objects.filter(state="waiting").update(state="unscored")),
    ("has no current prediction", lambda _: second().update(prediction=None)),
    ("prediction stored 2 times", lambda _: announce_scores([second().get().pk])),
    ("did not crash the model", score_the_poison),
    ("not stored as it was made", lambda ledger: ledger.decisions.append(Ruled(0, "1", "none"))),
    ("does not stand", lambda _: Post.objects.update(decision=None)),
    ("has no training label", lambda _: Decision.objects.update(training_label=None)),
    ("has no training label", lambda _: StoredLabel.objects.update(state="vote")),
    ("has 2 events", log_it_twice),
    ("in 0 different webhooks", lambda ledger: ledger.webhooks.clear()),
    (
        "in 2 different webhooks",
        lambda ledger: ledger.webhooks.append(ledger.webhooks[0]._replace(event="another")),
    ),
    ("never acknowledged", forget_the_decision),
    ("leased twice", lambda ledger: ledger.leases.append(LEASE._replace(given_at=timezone.now()))),
    ("500", lambda ledger: ledger.surprises.append("posts/: 500")),
]


@pytest.mark.parametrize(("complaint", "lose"), LOSSES)
def test_each_loss_is_found(ledger, complaint, lose):
    lose(ledger)
    [found] = records.broken_promises(ledger)
    assert complaint in found


def test_what_is_allowed_is_no_loss(ledger):
    ledger.webhooks.append(ledger.webhooks[0])
    ledger.leases.append(LEASE._replace(given_at=LEASE.expires_at))
    second().update(state="failed", prediction=None)
    assert records.broken_promises(ledger) == []
    assert records.has_caught_up(ledger)
