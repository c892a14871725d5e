"""Second opinions: people vote one after another, each blind to the others."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import QuerySet

from annotations.consensus import merge
from annotations.models import StoredLabel
from moderation.models import Decision, Event, Queue, Review, Task
from moderation.review.answers import Answer
from moderation.review.labelling import make_labels
from moderation.review.leases import requeue
from moderation.review.outcomes import finish, settle, upheld
from moderation.supervision.checks import draw_for_audit


def standing_votes() -> QuerySet[Decision]:
    cast = Decision.objects.filter(role=Decision.Role.VOTE, review__state=Review.State.DECIDED)
    return cast.order_by("id")


def votes_on(revision: int) -> QuerySet[Decision]:
    return standing_votes().filter(revision=revision)


def wants_vote(task: Task, queue: Queue) -> bool:
    """A supervisor settles an escalation alone, and a post is voted on only until it is settled."""
    # The draw's leading digits pick the spot checks, and these must not depend on them.
    is_drawn = task.draw * 10_000 % 100 < queue.opinion_percent
    is_due = task.kind == Task.Kind.OPINION or (task.kind == Task.Kind.REVIEW and is_drawn)
    if not is_due or task.line == Task.Line.ESCALATED:
        return False
    return not upheld().filter(revision=task.revision_id).exclude(user=None).exists()


def cast_vote(task: Task, vote: Decision) -> Decision | None:
    """Returns the outcome, if this vote settles the post. The task must be locked."""
    vote.role = Decision.Role.VOTE
    make_labels([vote])
    vote.save()
    details = {"decision": vote.pk}
    Event.objects.create(
        kind=Event.Kind.VOTED, user=vote.user, post=vote.revision.post, details=details
    )
    votes = list(votes_on(task.revision_id))
    is_complete = len(votes) >= vote.queue.opinions
    answer = _majority(votes) if is_complete else None
    # The next person gets it once this one's grace for undoing is over.
    Task.objects.filter(pk=task.pk).update(
        kind=Task.Kind.ADJUDICATION if is_complete and not answer else Task.Kind.OPINION,
        needs_person=True,
        queued_at=vote.announce_at,
    )
    if not answer:
        requeue([task.pk])
        return None
    shared = ("revision", "queue", "review", "user", "prediction", "suggestion", "announce_at")
    outcome = Decision(
        method=StoredLabel.Method.MAJORITY,
        **{name: getattr(vote, name) for name in shared},
        **answer.fields(),
    )
    make_labels([outcome], unanimous=len({each.label.verdict for each in votes}) == 1)
    finish([task])
    settle([outcome])
    draw_for_audit(outcome)
    return outcome


def _majority(votes: Sequence[Decision]) -> Answer | None:
    """Most must agree on what happens to the post, as well as on the verdict."""
    stances = [(vote.label.verdict, vote.action, vote.other_reason) for vote in votes]
    [(stance, count)] = Counter(stances).most_common(1)
    if 2 * count <= len(votes):
        return None
    label = merge([vote.label for vote, own in zip(votes, stances, strict=True) if own == stance])
    return Answer(label, *stance[1:]) if label else None
