"""Take back everything that a bulk decision, a rule or a model version did."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotations.models import StoredLabel
from moderation.capacity.rulings import end_rulings
from moderation.models import Decision, Event, Ruling, Task, User
from moderation.review.outcomes import lock_tasks, reopen, settle, unsettle
from moderation.triage.controls import hold_controls
from moderation.triage.sorting import AT_ONCE

KEPT = (
    "user_id",
    "prediction_id",
    "value",
    "action",
    "other_reason",
    "method",
    "training_label_id",
    "ruling_id",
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
        own = ruling.decisions.values("training_label")
        StoredLabel.objects.filter(pk__in=own).update(state=StoredLabel.State.SUPERSEDED)
    reverse_some()


def standing(ruling: Ruling) -> QuerySet[Task]:
    """The tasks of the posts whose outcome is still this ruling's."""
    if ruling.kind == Ruling.Kind.CLOSE:
        return ruling.tasks.filter(state=Task.State.UNREVIEWED)
    return Task.objects.filter(
        revision__post__decision__ruling=ruling, revision=F("revision__post__revision")
    )


def reverse_some() -> bool:
    """One batch. False if there was nothing to do."""
    ruling = Ruling.objects.filter(is_reversing=True).order_by("-id").first()
    if not ruling:
        return False
    with transaction.atomic():
        hold_controls()
        ids = list(standing(ruling).values_list("id", flat=True)[:AT_ONCE])
        _take_back(lock_tasks(standing(ruling).filter(pk__in=ids)), ruling)
        if len(ids) < AT_ONCE:
            Ruling.objects.filter(pk=ruling.pk).update(is_reversing=False)
    return True


def _take_back(tasks: list[Task], ruling: Ruling) -> None:
    """A post gets back the decision that it had. If it had none, it goes to people."""
    decisions = Decision.objects.filter(pk__in=[t.revision.post.decision_id or 0 for t in tasks])
    related = decisions.select_related("supersedes__ruling", "revision")
    restored = {each.revision_id: _before(each) for each in related}
    settle([decision for decision in restored.values() if decision])
    undecided = [task for task in tasks if not restored.get(task.revision_id)]
    unsettle([decision for decision in related if not restored[decision.revision_id]])
    reopen(undecided, by=None, ruling=ruling.pk)
    automatic = [pk for pk, decision in restored.items() if decision and not decision.user_id]
    Task.objects.filter(revision__in=automatic, state=Task.State.DONE).update(
        state=Task.State.AUTOMATED, stale=True
    )


def _before(decision: Decision) -> Decision | None:
    """A copy of the latest earlier decision that nobody has taken back."""
    while decision.overrode and decision.supersedes:
        revision, decision = decision.revision, decision.supersedes
        if not (decision.ruling and decision.ruling.reversed_at):
            return Decision(revision=revision, **{name: getattr(decision, name) for name in KEPT})
    return None
