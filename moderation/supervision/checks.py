"""Further tasks on a decided post: audits, appeals and gold posts."""

from random import random
from typing import Any

from moderation.models import Decision, Queue, Source, Task
from moderation.triage.controls import read_controls

# What decides who may be offered the post.
INHERITED = ("queue", "language", "score", "severe", "subjects")


def is_drawn(percent: int) -> bool:
    return random() * 100 < percent


def open_check(decision: Decision, kind: Task.Kind, **fields: Any) -> Task:
    own = Task.of_posts.select_related("queue").get(revision=decision.revision_id)
    if own.queue.retired:
        own.queue = Queue.objects.get(is_default=True)
    return Task.objects.create(
        revision_id=decision.revision_id,
        subject=decision,
        kind=kind,
        state=Task.State.WAITING,
        **{name: getattr(own, name) for name in INHERITED},
        **fields,
    )


def queue_audit(decision: Decision, **fields: Any) -> Task:
    # The newest first, so that feedback is fresh even when the supervisors are behind.
    rank = decision.created_at.timestamp()
    return open_check(decision, Task.Kind.AUDIT, line=Task.Line.AUDIT, risk=rank, **fields)


def draw_for_audit(decision: Decision) -> None:
    is_live = decision.revision.post.source.kind in Source.LIVE_KINDS
    if is_live and is_drawn(read_controls().audit_percent):
        queue_audit(decision, reason=Task.Reason.DRAWN, queued_at=decision.announce_at)
