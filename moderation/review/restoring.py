"""Give posts back the decisions that they had before ones that were taken back."""

from collections.abc import Sequence

from moderation.models import Decision, Outbox, Task
from moderation.review.outcomes import reopen, settle, unsettle, upheld

# All but its place in the history, and the review, which has only one outcome.
KEPT = (
    "user_id",
    "queue_id",
    "prediction_id",
    "suggestion_id",
    "value",
    "action",
    "other_reason",
    "method",
    "training_label_id",
    "ruling_id",
    "lead_id",
    "created_at",
)


def restore(tasks: Sequence[Task], *, by: int | None, **details: int) -> None:
    """The tasks must be locked. A post that had no decision before goes to people."""
    reopen(reinstate(tasks), by=by, **details)


def reinstate(tasks: Sequence[Task]) -> list[Task]:
    """Returns those whose posts are left undecided, which the caller must queue."""
    revisions = [task.revision_id for task in tasks]
    history = Decision.objects.filter(revision__in=revisions).in_bulk()
    kept = set(upheld().filter(revision__in=revisions).values_list("id", flat=True))
    withdrawn, restored, undecided = [], [], []
    for task in tasks:
        decision = history.get(task.revision.post.decision_id)
        withdrawn += [decision] if decision else []
        while decision and decision.pk not in kept:
            decision = history[decision.supersedes_id] if decision.overrode else None
        if decision:
            values = {name: getattr(decision, name) for name in KEPT}
            restored.append(Decision(revision=task.revision, **values))
        else:
            undecided.append(task)
    settle(restored, Outbox.Cause.UNDONE)
    unsettle(withdrawn)
    # A report or a watch may have come for them meanwhile.
    Task.of_posts.filter(revision__in=revisions).update(stale=True)
    automatic = [decision.revision_id for decision in restored if not decision.user_id]
    done = Task.of_posts.filter(revision__in=automatic, state=Task.State.DONE)
    done.update(state=Task.State.AUTOMATED)
    return undecided
