"""A team at work, on a clock that runs fast, with made-up predictions."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import batched
from unittest.mock import patch

from django.contrib.auth.hashers import make_password
from django.db import transaction

from annotations.label import HARMLESS, Label
from annotations.rows import Row
from annotations.taxonomy import DEFAULT_TAXONOMY
from benchmarks.speed.population import ADMIN, MODERATORS, PASSWORD, SOURCES, SUPERVISOR
from inference.decoding import Prediction
from inference.versions import serving
from moderation.capacity.estimates import Thresholds
from moderation.capacity.rulings import set_thresholds
from moderation.intake.receive import Incoming, receive
from moderation.models import Decision, Doubt, Post, Queue, Review, Role, Route, Source, Task, User
from moderation.review.answers import Answer
from moderation.review.decisions import decide
from moderation.review.leases import held_by, lease_next, release
from moderation.review.order import Desk
from moderation.review.undo import undo
from moderation.scoring.leases import lease_batch
from moderation.scoring.work import store_predictions
from moderation.supervision.appeals import appeal
from moderation.supervision.audits import Correction, audit
from moderation.supervision.gold import can_be_gold, mark_gold
from moderation.training.doubts import CONFIDENT, contradiction, doubtable
from moderation.triage.sorting import triage_stale
from moderation.webhooks.publishing import publish_due

POSTS_A_ROUND = 20


class Clock:
    def __init__(self, time: datetime) -> None:
        self.time = time

    def now(self, tz: object) -> datetime:
        self.time += timedelta(microseconds=1)
        return self.time


@transaction.atomic
def live(rows: Sequence[Row], posts: int, span: timedelta) -> None:
    """It ends now. Each text is only the start of a post, which each lap finishes differently."""
    random.seed(0)
    start = datetime.now(UTC) - span
    clock, pace = Clock(start), span / posts
    with patch("django.utils.timezone.datetime", clock):
        sources, moderators, supervisor = _set_up()
        for numbers in batched(range(posts), POSTS_A_ROUND, strict=False):
            clock.time = max(clock.time, start + pace * numbers[0])
            receive(random.choice(sources), [_incoming(n, rows[n % len(rows)]) for n in numbers])
            while batch := lease_batch():
                store_predictions(batch, [_predict(each.text) for each in batch], serving())
            while Decision.objects.count() <= numbers[-1]:
                if review := lease_next(Desk(random.choice(moderators))):
                    clock.time += min(pace, timedelta(seconds=8)) * random.uniform(0.4, 1.4)
                    _answer(review)
                elif not Task.objects.filter(state=Task.State.WAITING, kind="review").exists():
                    break
            _supervise(supervisor, marks_gold=not numbers[0])
            triage_stale()
            publish_due()
    _doubt()


def _doubt() -> None:
    """As the model would find them."""
    version = serving()["en"]
    for label in doubtable().filter(predicted__isnull=False):
        predicted = Prediction.from_json(label.predicted or {})
        against = contradiction(Label.from_json(label.value), predicted)
        if against >= CONFIDENT:
            Doubt.objects.create(
                label=label, version=version, prediction=label.predicted, confidence=against
            )


def _set_up() -> tuple[list[Source], list[User], User]:
    password = make_password(PASSWORD)
    roles = {ADMIN: Role.ADMIN, SUPERVISOR: Role.SUPERVISOR}
    admin, supervisor, *moderators = [
        User.objects.create(username=name, password=password, role=roles.get(name, Role.MODERATOR))
        for name in (*roles, *MODERATORS)
    ]
    Route.objects.create(queue=Queue.objects.create(name="Arabic"), position=1, languages=["ar"])
    Queue.objects.update(opinion_percent=10)
    set_thresholds({"en": Thresholds(allow=0.02)}, serving(), by=admin)
    return [Source.objects.create(name=name) for name in SOURCES], moderators, supervisor


def _incoming(number: int, row: Row) -> Incoming:
    return Incoming(
        id=f"post{number}",
        text=f"{' '.join(row.text.split()[:2])} {number}",
        language=row.language or "",
        author=f"author{random.randrange(300)}",
        thread_id=f"thread{number // 25}",
        reports=random.random() < 0.02,
    )


def _label(verdict: str, text: str) -> Label:
    if verdict == "none":
        return HARMLESS
    category, is_hate = random.choice(DEFAULT_TAXONOMY.categories), verdict == "hate"
    end = len(text) - random.randrange(2)  # each text ends in a number
    return Label.from_json(
        {
            "verdict": verdict,
            "spans": [{"start": 0, "end": end, "category": category}],
            "categories": [category],
            "targets": random.sample(DEFAULT_TAXONOMY.targets, is_hate),
            "groups": random.sample(DEFAULT_TAXONOMY.groups, is_hate),
            "intensity": random.randint(1, 4) + 4 * is_hate,
        }
    )


def _predict(text: str) -> Prediction:
    score = random.random() ** 3
    verdict = "hate" if score > 0.85 else "offensive" if score > 0.5 else "none"
    return Prediction(_label(verdict, text), score * (verdict == "hate"), score)


def _other_than(label: Label, text: str) -> Answer:
    return Answer(_label("offensive" if label.verdict != "offensive" else "none", text))


def _answer(review: Review) -> None:
    revision = review.task.revision
    label = Label.from_json(revision.prediction.value) if revision.prediction else HARMLESS
    if random.random() < 0.01:
        decide(review, _other_than(label, revision.text), grace=True)
        review = undo(review)
    decide(review, Answer(label) if random.random() < 0.85 else _other_than(label, revision.text))


def _supervise(supervisor: User, *, marks_gold: bool) -> None:
    while review := lease_next(Desk(supervisor, audits=True)):
        if not (decision := review.task.subject) or decision.user == supervisor:
            break
        other = Correction(_other_than(decision.label, decision.revision.text), "See the policy.")
        audit(decision, other if random.random() < 0.15 else None, by=supervisor, review=review)
    release(held_by(supervisor))
    post = Post.objects.exclude(decision__user=None).latest("decision")
    if marks_gold and can_be_gold(post):
        mark_gold(post, by=supervisor)
    elif random.random() < 0.1:
        appeal(post, reason="It was a joke.")
