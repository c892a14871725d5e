"""Decide many posts at once: their verdict and action, and nothing else."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from annotations.label import Label
from annotations.models import StoredLabel
from moderation.capacity.rulings import make_ruling
from moderation.models import Decision, Post, Queue, Ruling, Task, User
from moderation.review.labelling import make_labels
from moderation.review.locks import lock_tasks
from moderation.review.outcomes import finish, settle
from moderation.triage.controls import hold_controls


@transaction.atomic
def decide_in_bulk(
    revisions: Collection[int], verdict: str | None, action: str, *, token: UUID, by: User
) -> Ruling:
    """No verdict means another reason. A post that was edited since it was listed is left alone."""
    hold_controls()
    if done := Ruling.objects.filter(token=token).first():
        return done
    ruling = make_ruling(kind=Ruling.Kind.BULK, action=action, token=token, user=by)
    tasks = lock_tasks(Task.objects.filter(revision__in=revisions))
    label, method = Label.from_json({"verdict": verdict}), StoredLabel.Method.BULK
    # Where the verdict stays, so does the label, which may have spans.
    agreeing = Post.objects.filter(revision__in=revisions, decision__value__verdict=verdict or "")
    kept = dict(agreeing.values_list("revision", "decision__training_label"))
    queues = Queue.objects.in_bulk()
    decisions = [
        Decision(
            revision=task.revision,
            queue=queues[task.queue_id],
            user=by,
            value=label.to_json(),
            action=action,
            other_reason=not verdict,
            method=method if verdict else "",
            training_label_id=kept.get(task.revision_id),
            ruling=ruling,
        )
        for task in tasks
    ]
    unlabelled = [
        (task.copy_key, decision)
        for task, decision in zip(tasks, decisions, strict=True)
        if not decision.training_label_id
    ]
    first_copies = dict(reversed(unlabelled))
    make_labels(list(first_copies.values()))
    for key, decision in unlabelled:
        decision.training_label = first_copies[key].training_label
    finish(tasks)
    settle(decisions)
    return ruling
