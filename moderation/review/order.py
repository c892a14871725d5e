"""Which task a person gets next, and why there may be none."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation.models import Review, Task, User
from moderation.triage.routing import queues_of
from moderation.wellbeing.limits import bearable, is_at_cap

# Past this, review goes on without the model.
SCORING_PATIENCE = timedelta(minutes=1)


@dataclass(frozen=True)
class Lull:
    being_scored: bool
    held_by_others: int
    passed_on: int
    shielded: bool
    elsewhere: bool  # in other queues or languages
    at_cap: bool


def kinds_for(user: User) -> list[Task.Kind]:
    """The most pressing first."""
    return [Task.Kind.ESCALATION] * user.is_supervisor + [Task.Kind.REVIEW]


def riskiest_first(kind: Task.Kind = Task.Kind.REVIEW) -> QuerySet[Task]:
    return Task.objects.filter(state=Task.State.WAITING, kind=kind).order_by("-risk", "id")


def lines_for(
    user: User, *, with_copies: bool = False, queue: int | None = None
) -> list[QuerySet[Task]]:
    """A person's next task is the first of the first line that has one."""
    overdue = timezone.now() - SCORING_PATIENCE
    unscored = Task.objects.filter(state=Task.State.UNSCORED, created_at__lte=overdue)
    passed = passed_on_by(user)
    wanted = bearable(user) & ~Q(pk__in=passed.values("task"))
    if with_copies:
        held = Review.objects.filter(state=Review.State.OPEN, with_copies=True)
        escalated = riskiest_first(Task.Kind.ESCALATION)
        alone = ~Q(copy_key__in=held.values("task__copy_key"))
        alone &= ~Q(
            copy_key__in=passed.filter(task__state=Task.State.WAITING).values("task__copy_key")
        )
        alone &= ~Q(copy_key__in=escalated.values("copy_key"))
        wanted &= alone | Q(kind=Task.Kind.ESCALATION)
    lines = [*map(riskiest_first, kinds_for(user)), unscored.order_by("id")]
    return [line.filter(_own(user, queue), wanted) for line in lines]


def passed_on_by(user: User) -> QuerySet[Review]:
    states = (Review.State.SKIPPED, Review.State.ESCALATED)
    return user.reviews.filter(state__in=states, expires_at__gt=timezone.now())


def describe_lull(user: User, queue: int | None = None) -> Lull:
    kinds = kinds_for(user)
    passed = passed_on_by(user).filter(task__state=Task.State.WAITING, task__kind__in=kinds)
    waiting = [riskiest_first(kind) for kind in kinds]
    own, bearables = _own(user, queue), bearable(user)
    return Lull(
        being_scored=Task.objects.filter(state=Task.State.UNSCORED).exists(),
        held_by_others=Review.objects.filter(state=Review.State.OPEN).exclude(user=user).count(),
        passed_on=passed.count(),
        shielded=bool(bearables)
        and any(line.filter(own).exclude(bearables).exists() for line in waiting),
        elsewhere=any(line.exclude(own).exists() for line in waiting),
        at_cap=is_at_cap(user),
    )


def _own(user: User, queue: int | None) -> Q:
    """Escalations are for every supervisor who can read them."""
    queues = queues_of(user).filter(pk=queue) if queue else queues_of(user)
    return Q(language__in=user.reads) & (Q(queue__in=queues) | Q(kind=Task.Kind.ESCALATION))
