"""Make decisions their posts' outcomes, and take them back."""

from collections.abc import Iterable, Sequence

from django.db.models import Case, Exists, OuterRef, QuerySet, Subquery, Value, When
from django.utils import timezone

from annotations.models import StoredLabel
from moderation.models import Decision, Event, Outbox, Post, Review, Source, Task
from moderation.models.work import IS_CURRENT, IS_PRESENT
from moderation.webhooks.outbox import announce

# The most posts that one request decides.
MOST_AT_ONCE = 5000


def upheld() -> QuerySet[Decision]:
    """The outcomes that nobody has undone or reversed."""
    kept = Decision.objects.filter(role=Decision.Role.OUTCOME, ruling__reversed_at=None)
    return kept.exclude(review__state=Review.State.UNDONE).exclude(
        lead__review__state=Review.State.UNDONE
    )


def lock_tasks(tasks: QuerySet[Task]) -> list[Task]:
    """The own tasks of current wordings. Posts are locked first, so that nothing deadlocks."""
    posts = Post.objects.filter(pk__in=tasks.values("revision__post")).order_by("id")
    list(posts.select_for_update(no_key=True).values_list("id"))
    current = tasks.filter(IS_CURRENT, IS_PRESENT, subject=None)
    related = ("revision__prediction", "revision__post__source", "revision__post__decision")
    unread = ("revision__folded", "revision__post__decision__value")
    locked = current.select_for_update(of=["self"]).select_related(*related).defer(*unread)
    return sorted(locked, key=lambda task: task.pk)


def finish(tasks: Iterable[Task], state: Task.State = Task.State.DONE) -> None:
    if ids := [task.pk for task in tasks]:
        closed_at = Case(
            When(state=Task.State.DONE, then="closed_at"), default=Value(timezone.now())
        )
        Task.objects.filter(pk__in=ids).update(state=state, closed_at=closed_at)
        held = Review.objects.filter(task__in=ids, state=Review.State.OPEN)
        held.update(state=Review.State.EXPIRED)


def cancel_open(tasks: QuerySet[Task]) -> None:
    states = (Task.State.UNSCORED, Task.State.WAITING, Task.State.LEASED)
    finish(tasks.filter(state__in=states), Task.State.CANCELLED)


def open_audits(decisions: Iterable[Decision | int]) -> QuerySet[Task]:
    states = (Task.State.WAITING, Task.State.LEASED)
    return Task.objects.filter(subject__in=decisions, kind=Task.Kind.AUDIT, state__in=states)


def settle(decisions: Sequence[Decision], cause: Outbox.Cause = Outbox.Cause.DECIDED) -> None:
    """Save new decisions, at most one for each wording. Their posts must be locked."""
    if not decisions:
        return
    revisions = [decision.revision_id for decision in decisions]
    outcomes = Decision.objects.filter(role=Decision.Role.OUTCOME)
    history = outcomes.filter(revision__in=revisions).order_by("id")
    earlier = list(history.values_list("revision", "id", "training_label"))
    latest = {revision: pk for revision, pk, _ in earlier}
    # A label is true of an old wording, but an "allow" must never reach an edited post.
    posts = Post.objects.filter(revision__in=revisions)
    facts = posts.values_list("revision", "decision", "source", "source__kind")
    overridden = {revision for revision, standing, *_ in facts if standing}
    platforms = {revision: pk for revision, _, pk, kind in facts if kind == Source.Kind.PLATFORM}
    for decision in decisions:
        decision.supersedes_id = latest.get(decision.revision_id)
        decision.overrode = decision.revision_id in overridden
    Decision.objects.bulk_create(decisions)

    finish(open_audits(latest.values()), Task.State.CANCELLED)
    refresh_labels([*(label for *_, label in earlier), *(d.training_label_id for d in decisions)])
    newest = outcomes.filter(revision=OuterRef("revision")).order_by("-id")
    posts.update(decision=Subquery(newest.values("id")[:1]))
    Outbox.objects.bulk_create(
        Outbox(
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
    Event.objects.bulk_create(
        Event(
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
    standing = upheld().filter(superseded_by=None, revision__post__erased_at=None)
    resting = Exists(standing.filter(training_label=OuterRef("pk")))
    settled, superseded = Value(StoredLabel.State.SETTLED), Value(StoredLabel.State.SUPERSEDED)
    labels = StoredLabel.objects.filter(pk__in=set(filter(None, ids)))
    labels.update(state=Case(When(resting, settled), default=superseded))
