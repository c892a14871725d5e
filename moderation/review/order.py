"""Which task a person gets next, and why there may be none."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from moderation.models import Review, Role, Task, User
from moderation.wellbeing.limits import bearable, is_at_cap

# Past this, review goes on without the model.
SCORING_PATIENCE = timedelta(minutes=1)


@dataclass(frozen=True)
class Lull:
    being_scored: bool
    held_by_others: int
    passed_on: int
    shielded: bool
    at_cap: bool


def kinds_for(user: User) -> list[Task.Kind]:
    """The most pressing first."""
    return [Task.Kind.ESCALATION] * user.has_role(Role.SUPERVISOR) + [Task.Kind.REVIEW]


def riskiest_first(kind: Task.Kind = Task.Kind.REVIEW) -> QuerySet[Task]:
    return Task.objects.filter(state=Task.State.WAITING, kind=kind).order_by("-risk", "id")


def lines_for(user: User) -> list[QuerySet[Task]]:
    """A person's next task is the first of the first line that has one."""
    overdue = timezone.now() - SCORING_PATIENCE
    unscored = Task.objects.filter(state=Task.State.UNSCORED, created_at__lte=overdue)
    lines = [*map(riskiest_first, kinds_for(user)), unscored.order_by("id")]
    wanted, passed = bearable(user), passed_on_by(user).values("task")
    return [line.filter(wanted).exclude(pk__in=passed) for line in lines]


def passed_on_by(user: User) -> QuerySet[Review]:
    states = (Review.State.SKIPPED, Review.State.ESCALATED)
    return user.reviews.filter(state__in=states, expires_at__gt=timezone.now())


def describe_lull(user: User) -> Lull:
    passed = passed_on_by(user).filter(
        task__state=Task.State.WAITING, task__kind__in=kinds_for(user)
    )
    others = (
        riskiest_first(kind).exclude(pk__in=passed.values("task")) for kind in kinds_for(user)
    )
    return Lull(
        being_scored=Task.objects.filter(state=Task.State.UNSCORED).exists(),
        held_by_others=Review.objects.filter(state=Review.State.OPEN).exclude(user=user).count(),
        passed_on=passed.count(),
        shielded=bool(bearable(user)) and any(line.exists() for line in others),
        at_cap=is_at_cap(user),
    )
