"""Whatever people and rules do, in whatever order, no post is lost and no label goes astray."""

import re
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from random import Random
from uuid import uuid4

import pytest
from django.core.exceptions import ValidationError
from django.db.models import Count, F
from django.utils import timezone

from annotations.models import StoredLabel, Term
from annotations.store import settled_labels
from moderation.capacity.rulings import set_closing
from moderation.find.bulk import decide_in_bulk
from moderation.find.reversal import reverse
from moderation.models import Decision, Post, Queue, Review, Ruling, Task, User, WatchTerm
from moderation.review.outcomes import upheld
from moderation.scoring.leases import is_any_unleased
from moderation.supervision.votes import standing_votes
from moderation.triage.chores import catch_up
from moderation.triage.closing import close_old
from moderation.watch.lists import watch_term
from tests.events import end_grace, feed
from tests.helpers import INSULT, arrive, automate, draw, run_out_leases

TEXTS = ["you idiot zorp", "you idiot, again", "YOU IDIOT ZORP", "you seem nice"]


@pytest.mark.parametrize("seed", range(5))
def test_a_random_day_keeps_the_books_straight(
    forum, first, second, person, supervisor, seed, monkeypatch
):
    random, boss = Random(seed), person("boss", "supervisor")
    admin = User.objects.create(username="admin", role="admin")
    reviews = []
    monkeypatch.setattr("moderation.supervision.checks.random", random.random)
    monkeypatch.setattr(Task._meta.get_field("draw"), "_get_default", random.random)
    draw(blind=10, audit=50, gold=20)
    Queue.objects.update(opinion_percent=40)
    auditor = person("supervisor", "supervisor")

    def send():
        post_id, score = str(random.randrange(10)), random.choice([0.01, 0.2, 0.6, 0.99])
        text = random.choice(TEXTS) + "!" * (random.random() < 0.2)
        forum.send(
            {"id": post_id, "text": text, "language": "en", "reports": int(random.random() < 0.1)}
        )
        if is_any_unleased():
            arrive(forum, post_id, score, text)

    def lease():
        who = random.choice([first, second, boss])
        if (answer := who.lease(copies=True)).status_code == 201:
            reviews.append((who, answer.json()))

    def act():
        for who, review in random.sample(reviews[-4:], min(1, len(reviews))):
            verb = random.choice(
                ["decision"] * 4 + ["undo", "undo", "skip", "escalation", "renewal"]
            )
            answer = who.do(
                review,
                verb,
                verdict=random.choice(["none", "hate"]),
                copies=True,
                note="Why",
                grace=random.random() < 0.5,
            )
            if verb == "undo" and answer.status_code == 201:
                reviews.append((who, answer.json()))

    def audit():
        found = re.search(r'data-review="(\d+)"', supervisor.post("/audit/next/").text)
        finding = {"outcome": random.choice(["upheld", "overturned"]), "reason": "Why", **INSULT}
        if found:
            auditor.do({"id": found[1]}, "audit", **finding)
            reviews.append((auditor, {"id": found[1]}))
        ids = Decision.objects.order_by("id").values_list("id", flat=True)
        boss.audit({"id": random.choice([0, *ids][-5:])}, **finding)

    def appeal():
        forum.post("/api/v1/appeals/", {"id": random.randrange(10)})
        supervisor.post(f"/gold/{random.randrange(10)}/")

    def erase():
        if random.random() < 0.4:
            forum.delete(f"/api/v1/posts/{random.randrange(10)}/")

    def withdraw():
        if random.random() < 0.4:
            forum.post("/api/v1/withdrawals/", {"id": random.randrange(10)})

    def report():
        forum.post("/api/v1/reports/", {"id": random.randrange(10), "reporter": "x"})

    def poll():
        """A source that applies its events in order agrees with every post's own answer."""
        end_grace()
        sequences, actions = Counter(), {}
        for data in (event["data"] for event in feed(forum, limit=500)["events"]):
            assert data["sequence"] > sequences[data["post_id"]]
            sequences[data["post_id"]] = data["sequence"]
            actions[data["post_id"]] = data["action"]
        for post in Post.objects.select_related("decision"):
            assert actions.get(post.external_id) == (post.decision and post.decision.action)

    def bulk():
        revisions = [
            post.revision_id for post in Post.objects.order_by("id") if random.random() < 0.4
        ]
        verdict, action = random.choice([("none", "allow"), ("hate", "hide"), (None, "remove")])
        decide_in_bulk(revisions, verdict, action, token=uuid4(), by=admin)

    def take_back():
        ids = list(Ruling.objects.order_by("id").values_list("id", flat=True))
        reverse(Ruling.objects.filter(pk=random.choice(ids or [0])), by=admin)

    def watch():
        until, category = timezone.now() + timedelta(days=1), Term.objects.first()
        with suppress(ValidationError):
            watch_term(WatchTerm(phrase="zorp", category=category, expires_at=until, user=admin))

    def let_time_pass():
        set_closing(hours=1, below=0.3, by=admin)
        Task.objects.update(queued_at=F("queued_at") - timedelta(hours=2))
        WatchTerm.objects.update(expires_at=timezone.now())
        run_out_leases()
        close_old()

    steps = [send, lease, act] * 4 + [
        audit,
        audit,
        appeal,
        erase,
        withdraw,
        report,
        poll,
        end_grace,
        lambda: feed(forum),
        bulk,
        take_back,
        take_back,
        watch,
        automate,
        let_time_pass,
        catch_up,
    ]
    for _ in range(120):
        random.choice(steps)()
        check_the_books()
    poll()


def check_the_books():
    for task in Task.of_posts.filter(revision=F("revision__post__revision")).select_related(
        "revision__post__decision"
    ):
        decision = task.revision.post.decision
        if task.revision.post.erased_at or task.revision.post.withdrawn_at:
            assert task.state not in ("waiting", "leased")
            continue
        assert task.state != "cancelled"
        assert decision or task.state not in ("done", "automated")
        assert not decision or task.state != "unreviewed"
        assert not decision or decision.revision_id == task.revision_id
    leased = Task.objects.filter(state="leased")
    assert {*leased.values_list("id")} == {*Review.objects.filter(state="open").values_list("task")}
    assert (
        not Post.objects.filter(erased_at=None, withdrawn_at=None)
        .exclude(decision=None)
        .exclude(decision__in=upheld())
        .exists()
    )
    waiting = Task.objects.filter(kind="audit", state__in=("waiting", "leased"))
    assert not waiting.exclude(subject__in=upheld().filter(superseded_by=None)).exists()
    assert not standing_votes().values("revision", "user").annotate(n=Count("id")).filter(n__gt=1)
    votes = StoredLabel.objects.filter(state="vote")
    assert {*votes.values_list("id")} == {*standing_votes().values_list("training_label")} - {
        (None,)
    }
    resting = (
        upheld()
        .filter(superseded_by=None, revision__post__erased_at=None)
        .exclude(training_label=None)
    )
    assert {*settled_labels().values_list("id")} == {*resting.values_list("training_label")}
