"""A person's lease on a task: while it lasts, nobody else is given that post."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from moderation.models import Prediction, Review, Revision, Task, User
from moderation.review.errors import ConflictError

LEASE = timedelta(minutes=5)
MAX_OPEN_REVIEWS = 5
# Past this, review goes on without the model.
SCORING_PATIENCE = timedelta(minutes=1)


@dataclass(frozen=True)
class Lull:
    """Why there is nothing to lease just now."""

    held_by_others: int
    being_scored: bool


def reviews_of(user: User) -> QuerySet[Review]:
    related = ("task__queue", "task__revision__post__source", "prediction__version", "user")
    return Review.objects.filter(user=user).select_related(*related)


def riskiest_first() -> QuerySet[Task]:
    return Task.objects.filter(state=Task.State.WAITING).order_by("-risk", "id")


@transaction.atomic
def lease_next(user: User) -> Review | None:
    _expire_overdue()
    if Review.objects.filter(user=user, state=Review.State.OPEN).count() >= MAX_OPEN_REVIEWS:
        raise ConflictError(f"You hold {MAX_OPEN_REVIEWS} posts already. Decide one of them first.")
    task = _lock_first(riskiest_first()) or _lock_first(_long_unscored())
    if task is None:
        return None
    set_state(task, Task.State.LEASED)
    review = Review.objects.create(
        task=task,
        user=user,
        prediction=_to_show(task.revision),
        expires_at=timezone.now() + LEASE,
    )
    return reviews_of(user).get(pk=review.pk)


@transaction.atomic
def resume_or_lease(user: User) -> Review | None:
    """A reloaded page gets its post back, and takes no second one."""
    held = reviews_of(user).filter(state=Review.State.OPEN, expires_at__gt=timezone.now())
    review = min(held, key=lambda each: each.pk, default=None)
    return review if review and renew(review) else lease_next(user)


def renew(review: Review) -> bool:
    still_open = Review.objects.filter(pk=review.pk, state=Review.State.OPEN)
    return bool(still_open.update(expires_at=timezone.now() + LEASE))


def describe_lull() -> Lull:
    return Lull(
        held_by_others=Review.objects.filter(state=Review.State.OPEN).count(),
        being_scored=Task.objects.filter(state=Task.State.UNSCORED).exists(),
    )


def set_state(task: Task, state: Task.State) -> None:
    task.state = state
    task.save(update_fields=["state"])


def _lock_first(tasks: QuerySet[Task]) -> Task | None:
    locked = tasks.select_for_update(skip_locked=True, of=["self"]).select_related(
        "revision__prediction"
    )
    return locked.filter(kind=Task.Kind.REVIEW).first()


def _to_show(revision: Revision) -> Prediction | None:
    """In a language that the model does not know, its "nothing found" is no evidence."""
    prediction = revision.prediction
    if prediction and (revision.language_supported or prediction.value["offensive"]):
        return prediction
    return None


def _long_unscored() -> QuerySet[Task]:
    overdue = timezone.now() - SCORING_PATIENCE
    return Task.objects.filter(state=Task.State.UNSCORED, created_at__lte=overdue).order_by("id")


def _expire_overdue() -> None:
    overdue = Review.objects.filter(state=Review.State.OPEN, expires_at__lte=timezone.now())
    locked = overdue.select_for_update(skip_locked=True, of=["self", "task"])
    if ended := {review.pk: review.task_id for review in locked.select_related("task")}:
        Review.objects.filter(pk__in=ended).update(state=Review.State.EXPIRED)
        tasks = Task.objects.filter(pk__in=ended.values())
        tasks.update(state=Task.State.CANCELLED)
        # A post that was edited meanwhile already has a task for its new wording.
        tasks.filter(revision=F("revision__post__revision")).update(state=Task.State.WAITING)
