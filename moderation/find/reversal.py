"""Take back everything that a bulk decision, a rule or a model version did."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation.capacity.rulings import end_rulings
from moderation.models import Decision, Event, Ruling, Task, User
from moderation.models.work import IS_CURRENT
from moderation.review.outcomes import lock_tasks, refresh_labels, reopen, settle, unsettle, upheld
from moderation.triage.controls import hold_controls
from moderation.triage.sorting import AT_ONCE

# All but its place in the history, and the review, which has only one decision.
KEPT = (
    "user_id",
    "prediction_id",
    "value",
    "action",
    "other_reason",
    "method",
    "training_label_id",
    "ruling_id",
    "lead_id",
    "created_at",
)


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
    if ruling.kind == Ruling.Kind.CLOSE:
        return ruling.tasks.filter(state=Task.State.UNREVIEWED)
    return Task.objects.filter(IS_CURRENT, revision__post__decision__ruling=ruling)


def reverse_some() -> bool:
    """One batch. False if there was nothing to do."""
    ruling = Ruling.objects.filter(is_reversing=True).order_by("-id").first()
    if not ruling:
        return False
    with transaction.atomic():
        hold_controls()
        ids = list(standing(ruling).values_list("id", flat=True)[:AT_ONCE])
        locked = lock_tasks(Task.objects.filter(pk__in=ids))
        _take_back([task for task in locked if _still_stands(ruling, task)], ruling)
        if len(ids) < AT_ONCE:
            Ruling.objects.filter(pk=ruling.pk).update(is_reversing=False)
    return True


def _still_stands(ruling: Ruling, task: Task) -> bool:
    """A person may have decided the post before its lock was taken."""
    decision = task.revision.post.decision
    return decision.ruling_id == ruling.pk if decision else task.state == Task.State.UNREVIEWED


def _take_back(tasks: list[Task], ruling: Ruling) -> None:
    """A post gets back the decision that it had. If it had none, it goes to people."""
    revisions = [task.revision_id for task in tasks]
    history = Decision.objects.filter(revision__in=revisions).in_bulk()
    kept = set(upheld().filter(revision__in=revisions).values_list("id", flat=True))
    restored, undecided = [], []
    for task in tasks:
        decision = history.get(task.revision.post.decision_id)
        while decision and decision.pk not in kept:
            decision = history[decision.supersedes_id] if decision.overrode else None
        if decision:
            values = {name: getattr(decision, name) for name in KEPT}
            restored.append(Decision(revision=task.revision, **values))
        else:
            undecided.append(task)
    settle(restored)
    withdrawn = (history.get(task.revision.post.decision_id) for task in undecided)
    unsettle([decision for decision in withdrawn if decision])
    reopen(undecided, by=None, ruling=ruling.pk)
    # A report or a watch may have come for them meanwhile.
    Task.objects.filter(revision__in=revisions).update(stale=True)
    automatic = [decision.revision_id for decision in restored if not decision.user_id]
    done = Task.objects.filter(revision__in=automatic, state=Task.State.DONE)
    done.update(state=Task.State.AUTOMATED)
