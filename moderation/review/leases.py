"""A person's lease on a task: while it lasts, nobody else is given that post."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.database.prepared import prepared
from annotations.database.rows import insert, new, save
from moderation.models import Prediction, Review, Revision, Suggestion, Task, User
from moderation.models.work import IS_CURRENT, IS_PRESENT
from moderation.review.errors import ConflictError, ErasedError, WithdrawnError
from moderation.review.order import SUPERVISORS_LINES, Desk, has_had_say, lock_next
from moderation.supervision.gold import slip_in_gold
from moderation.triage.risk import THREAT
from moderation.wellbeing.limits import wellbeing_of

LEASE = timedelta(minutes=5)
MAX_OPEN_REVIEWS = 5


def reviews_of(user: User) -> QuerySet[Review]:
    related = (
        "task__queue",
        "task__appeal",
        "task__revision__post__source",
        "prediction__version",
        "prediction__revision",
        "suggestion",
        "user",
    )
    return Review.objects.filter(user=user).select_related(*related)


def find_review(user: User, id: int) -> Review | None:
    return next(iter(_reviews_with(user, id)), None)


def held_by(user: User) -> QuerySet[Review]:
    return reviews_of(user).filter(state=Review.State.OPEN)


@transaction.atomic
def lease_next(desk: Desk) -> Review | None:
    user = desk.user
    _end(_lock_overdue(timezone.now()), Review.State.EXPIRED)
    if len(_held(user)) >= MAX_OPEN_REVIEWS:
        raise ConflictError(_("You hold too many posts. Decide one of them first."))
    if not (task := lock_next(desk)):
        return None
    if task.line == Task.Line.LIVE and task.risk < THREAT:
        task = slip_in_gold(desk) or task
    prediction = _to_show(task, user)
    suggestion = _to_suggest(task) if prediction and desk.with_suggestions else None
    return open_review(task, user, prediction, suggestion, with_copies=desk.with_copies)


@transaction.atomic
def resume_or_lease(desk: Desk, *, besides: Collection[int] = ()) -> Review | None:
    """A reloaded page gets its posts back, and takes no more. It already has those `besides`."""
    now = timezone.now()
    held = [
        pk
        for pk, expires_at, line in _held(desk.user)
        if expires_at > now and line in desk.lines and pk not in besides
    ]
    review = find_review(desk.user, min(held)) if held else None
    if review is None:
        return lease_next(desk)
    renew(review)
    return review


def open_review(
    task: Task,
    user: User,
    prediction: Prediction | None,
    suggestion: Suggestion | None = None,
    *,
    with_copies: bool,
) -> Review:
    set_state(task, Task.State.LEASED)
    review = new(
        Review,
        task=task,
        user=user,
        prediction=prediction,
        suggestion=suggestion,
        with_copies=with_copies,
        expires_at=timezone.now() + LEASE,
    )
    insert([review])
    return _reviews_with(user, review.pk)[0]


@transaction.atomic
def renew(review: Review) -> None:
    """Raises ConflictError if the post is no longer this person's to take."""
    task = lock(review)
    if review.state == Review.State.RELEASED or task.state == Task.State.CANCELLED:
        raise ConflictError(_("Your hold on this post has ended."))
    claim(task, review)
    set_state(task, Task.State.LEASED)
    review.state, review.expires_at = Review.State.OPEN, timezone.now() + LEASE
    save([review], "state", "expires_at")


@transaction.atomic
def release(reviews: QuerySet[Review]) -> None:
    """Hand posts back at once, as if they had not been taken."""
    _end(_locked(reviews), Review.State.RELEASED)


def lock(review: Review) -> Task:
    """A review changes only under its task's lock. This also refreshes the review's state."""
    [task] = _lock_task(review.task_id)
    [review.state] = _state_of(review)
    return task


def claim(task: Task, review: Review) -> None:
    """A lease that ran out is still good, so long as nobody else has taken the post."""
    if review.state == Review.State.OPEN:
        return
    if review.state not in (Review.State.EXPIRED, Review.State.RELEASED):
        raise ConflictError(_("You have already dealt with this post."))
    if task.revision.state == Revision.State.ERASED:
        raise ErasedError
    if task.revision.post.withdrawn_at:
        raise WithdrawnError
    if task.state == Task.State.DONE:
        raise ConflictError(_("Someone else has decided this post."))
    if task.line in SUPERVISORS_LINES and not review.user.is_supervisor:
        raise ConflictError(_("This post was escalated after your hold on it ran out."))
    if Task.objects.filter(has_had_say(review.user), pk=task.pk).exists():
        raise ConflictError(_("You have already dealt with this post."))
    votes = Review.objects.filter(task=task, state=Review.State.DECIDED, pk__gt=review.pk)
    if task.kind == Task.Kind.ADJUDICATION and votes.exists():
        raise ConflictError(_("Someone else has decided this post."))
    if holder := task.reviews.filter(state=Review.State.OPEN).first():
        if holder.user_id != review.user_id and holder.expires_at > timezone.now():
            raise ConflictError(_("Someone else is reviewing this post now."))
        set_state(holder, Review.State.EXPIRED)


def set_state(row: Task | Review, state: Task.State | Review.State) -> None:
    row.state = state
    save([row], "state")


def requeue(task_ids: Collection[int]) -> None:
    tasks = Task.objects.filter(pk__in=task_ids)
    tasks.update(state=Task.State.CANCELLED)
    # A post that was edited meanwhile already has a task for its new wording.
    wanted = tasks.filter(IS_CURRENT, IS_PRESENT).exclude(kind=Task.Kind.GOLD)
    wanted.update(state=Task.State.WAITING, stale=True)


@prepared
def _reviews_with(user: User, id: int) -> QuerySet[Review]:
    return reviews_of(user).filter(pk=id)


@prepared
def _held(user: User) -> QuerySet[Review, tuple[int, datetime, str]]:
    return held_by(user).values_list("id", "expires_at", "task__line")


@prepared
def _lock_task(id: int) -> QuerySet[Task]:
    return Task.objects.select_for_update().filter(pk=id)


@prepared
def _state_of(review: Review) -> QuerySet[Review, str]:
    return Review.objects.filter(pk=review.pk).values_list("state", flat=True)


@prepared
def _lock_overdue(now: datetime) -> QuerySet[Review]:
    return _locked(Review.objects.filter(expires_at__lte=now))


def _locked(reviews: QuerySet[Review]) -> QuerySet[Review]:
    held = reviews.filter(state=Review.State.OPEN).select_related("task")
    return held.select_for_update(skip_locked=True, of=["self", "task"])


def _end(locked: Iterable[Review], state: Review.State) -> None:
    if ended := {review.pk: review.task_id for review in locked}:
        Review.objects.filter(pk__in=ended).update(state=state)
        requeue(ended.values())


def _to_show(task: Task, user: User) -> Prediction | None:
    revision, prediction = task.revision, task.revision.prediction
    # These measure the model, so it must not sway the answer. Masks need its spans, though.
    is_blind = task.reason == Task.Reason.SURVEY or revision.post.hides_prediction
    if is_blind and not wellbeing_of(user).mask_spans:
        return None
    if task.kind == Task.Kind.AUDIT and task.subject:
        return task.subject.prediction or prediction
    # In a language that the model does not know, its "nothing found" is no evidence.
    if prediction and (revision.language_supported or prediction.value["offensive"]):
        return prediction
    return None


def _to_suggest(task: Task) -> Suggestion | None:
    """Never where the answer measures a model or a person, or checks a decision."""
    if task.subject_id or task.kind == Task.Kind.ADJUDICATION:
        return None
    if task.revision.post.blind or task.reason in Task.MEASURING:
        return None
    suggestion: Suggestion | None = getattr(task.revision, "suggestion", None)
    return suggestion if suggestion and suggestion.value and task.queue.has_suggestions else None
