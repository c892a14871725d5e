"""Make decisions their posts' outcomes, and take them back."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from django.db.models import Case, Exists, OuterRef, QuerySet, Subquery, Value, When
from django.utils import timezone

from annotations.database.prepared import Update, prepared, prepared_update
from annotations.database.rows import insert, new
from annotations.models import StoredLabel
from moderation.models import Decision, Event, Outbox, Post, Review, Source, Task
from moderation.supervision.judges import says
from moderation.webhooks.outbox import announce

# The most posts that one request decides.
MOST_AT_ONCE = 5000


def upheld() -> QuerySet[Decision]:
    """The outcomes that nobody has undone or reversed."""
    return says().filter(role=Decision.Role.OUTCOME)


def finish(tasks: Iterable[Task], state: Task.State = Task.State.DONE) -> None:
    ids = [task.pk for task in tasks]
    _close_tasks(ids, timezone.now(), state=state)
    _expire_reviews(ids)


def cancel_open(tasks: QuerySet[Task]) -> None:
    finish(tasks.filter(state__in=Task.OPEN), Task.State.CANCELLED)


def open_audits(decisions: Iterable[Decision | int]) -> QuerySet[Task]:
    states = (Task.State.WAITING, Task.State.LEASED)
    return Task.objects.filter(subject__in=decisions, kind=Task.Kind.AUDIT, state__in=states)


def settle(decisions: Sequence[Decision], cause: Outbox.Cause = Outbox.Cause.DECIDED) -> None:
    """Save new decisions, at most one for each wording. Their posts must be locked."""
    if not decisions:
        return
    revisions = [decision.revision_id for decision in decisions]
    earlier = _outcomes_of(revisions)
    latest = {revision: pk for revision, pk, _ in earlier}
    # A label is true of an old wording, but an "allow" must never reach an edited post.
    facts = _posts_at(revisions)
    overridden = {revision for revision, standing, *_ in facts if standing}
    platforms = {revision: pk for revision, _, pk, kind in facts if kind == Source.Kind.PLATFORM}
    for decision in decisions:
        decision.supersedes_id = latest.get(decision.revision_id)
        decision.overrode = decision.revision_id in overridden
    insert(decisions)

    if latest:
        finish(open_audits(latest.values()), Task.State.CANCELLED)
    refresh_labels([*(label for *_, label in earlier), *(d.training_label_id for d in decisions)])
    _stand_newest(revisions)
    insert(
        new(
            Outbox,
            type=Outbox.Type.DECIDED,
            cause=cause,
            source_id=platforms[each.revision_id],
            post_id=each.revision.post_id,
            revision_id=each.revision_id,
            decision=each,
        )
        for each in decisions
        if each.revision_id in platforms
    )
    insert(
        new(
            Event,
            kind=Event.Kind.DECIDED,
            user_id=each.user_id,
            post_id=each.revision.post_id,
            details={"decision": each.pk, "method": each.method, "action": each.action},
        )
        for each in decisions
    )


def unsettle(decisions: Sequence[Decision]) -> None:
    """For decisions that were taken back. Within the grace, their sources never hear of them."""
    refresh_labels(each.training_label_id for each in decisions)
    ids = list(Post.objects.filter(decision__in=decisions).values_list("id", flat=True))
    undecided = Post.objects.filter(pk__in=ids)
    undecided.update(decision=None)
    announce(undecided, Outbox.Type.SUPERSEDED, Outbox.Cause.UNDONE)
    finish(open_audits(decisions), Task.State.CANCELLED)


def reopen(tasks: Sequence[Task], *, by: int | None, **details: int) -> None:
    """Queue locked tasks again, for people and not for a rule."""
    Task.objects.filter(pk__in=[task.pk for task in tasks]).exclude(state=Task.State.LEASED).update(
        state=Task.State.WAITING, needs_person=True, stale=True, queued_at=timezone.now()
    )
    Event.objects.bulk_create(
        Event(kind=Event.Kind.REOPENED, user_id=by, post_id=task.revision.post_id, details=details)
        for task in tasks
    )


def refresh_labels(ids: Iterable[int | None]) -> None:
    """Copies share a label, so it is settled for as long as any decision rests on it."""
    _refresh_labels(set(filter(None, ids)))


@prepared_update
def _refresh_labels(ids: Collection[int]) -> Update:
    standing = upheld().filter(superseded_by=None, revision__post__erased_at=None)
    resting = Exists(standing.filter(training_label=OuterRef("pk")))
    settled, superseded = Value(StoredLabel.State.SETTLED), Value(StoredLabel.State.SUPERSEDED)
    state = Case(When(resting, settled), default=superseded)
    return StoredLabel.objects.filter(pk__in=ids), {"state": state}


@prepared_update
def _close_tasks(ids: Collection[int], now: datetime, *, state: Task.State) -> Update:
    closed_at = Case(When(state=Task.State.DONE, then="closed_at"), default=now)
    return Task.objects.filter(pk__in=ids), {"state": state, "closed_at": closed_at}


@prepared_update
def _expire_reviews(tasks: Collection[int]) -> Update:
    held = Review.objects.filter(task__in=tasks, state=Review.State.OPEN)
    return held, {"state": Review.State.EXPIRED}


@prepared
def _outcomes_of(revisions: Collection[int]) -> QuerySet[Decision, tuple[int, int, int | None]]:
    outcomes = Decision.objects.filter(role=Decision.Role.OUTCOME, revision__in=revisions)
    return outcomes.order_by("id").values_list("revision", "id", "training_label")


@prepared
def _posts_at(revisions: Collection[int]) -> QuerySet[Post, tuple[int, int | None, int, str]]:
    posts = Post.objects.filter(revision__in=revisions)
    return posts.values_list("revision", "decision", "source", "source__kind")


@prepared_update
def _stand_newest(revisions: Collection[int]) -> Update:
    outcomes = Decision.objects.filter(role=Decision.Role.OUTCOME, revision=OuterRef("revision"))
    newest = Subquery(outcomes.order_by("-id").values("id")[:1])
    return Post.objects.filter(revision__in=revisions), {"decision": newest}
