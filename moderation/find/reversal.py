"""Take back everything that a bulk decision, a rule or a model version did."""

from django.db import transaction
from django.db.models import Case, OuterRef, QuerySet, When
from django.utils import timezone

from moderation.capacity.rulings import end_rulings
from moderation.find.counting import CountUpTo
from moderation.models import Event, Ruling, Task, User
from moderation.models.work import IS_CURRENT, IS_PRESENT
from moderation.review.locks import lock_tasks
from moderation.review.outcomes import refresh_labels
from moderation.review.restoring import restore
from moderation.triage.controls import hold_controls
from moderation.triage.sorting import AT_ONCE


@transaction.atomic
def reverse(rulings: QuerySet[Ruling], *, by: User) -> None:
    """The rules stop at once. The chores worker goes on with what one batch does not cover."""
    end_rulings(rulings, by=by)
    for ruling in rulings.filter(reversed_at=None):
        Ruling.objects.filter(pk=ruling.pk).update(reversed_at=timezone.now(), is_reversing=True)
        details = {"ruling": ruling.pk}
        Event.objects.create(kind=Event.Kind.RULING_REVERSED, user=by, details=details)
        # Also of posts that were edited since, whose decisions no longer stand.
        refresh_labels(
            ruling.decisions.exclude(training_label=None).values_list("training_label", flat=True)
        )
    reverse_some()


def standing(ruling: Ruling) -> QuerySet[Task]:
    """The tasks of the posts whose outcome is still this ruling's."""
    return (_closed_by if ruling.kind == Ruling.Kind.CLOSE else _decided_by)(ruling)


def count_standing(most: int) -> Case:
    """An annotation for rulings."""
    closed, decided = (CountUpTo(by(OuterRef("pk")), most) for by in (_closed_by, _decided_by))
    return Case(
        When(reversed_at__isnull=False, is_reversing=False, then=0),
        When(kind=Ruling.Kind.CLOSE, then=closed),
        default=decided,
    )


def _closed_by(ruling: Ruling | OuterRef) -> QuerySet[Task]:
    return Task.of_posts.filter(IS_CURRENT, IS_PRESENT, ruling=ruling, state=Task.State.UNREVIEWED)


def _decided_by(ruling: Ruling | OuterRef) -> QuerySet[Task]:
    return Task.of_posts.filter(IS_CURRENT, IS_PRESENT, revision__post__decision__ruling=ruling)


def reverse_some() -> bool:
    """One batch. False if there was nothing to do."""
    ruling = Ruling.objects.filter(is_reversing=True).order_by("-id").first()
    if not ruling:
        return False
    with transaction.atomic():
        hold_controls()
        ids = list(standing(ruling).values_list("id", flat=True)[:AT_ONCE])
        locked = lock_tasks(Task.objects.filter(pk__in=ids))
        restore([task for task in locked if _still_stands(ruling, task)], by=None, ruling=ruling.pk)
        if len(ids) < AT_ONCE:
            Ruling.objects.filter(pk=ruling.pk).update(is_reversing=False)
    return True


def _still_stands(ruling: Ruling, task: Task) -> bool:
    """A person may have decided the post before its lock was taken."""
    decision = task.revision.post.decision
    return decision.ruling_id == ruling.pk if decision else task.state == Task.State.UNREVIEWED
