"""Keep from a person the tasks that they have asked not to get."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from moderation.models import Review, Task, User, Wellbeing


def wellbeing_of(user: User) -> Wellbeing:
    return getattr(user, "wellbeing", None) or Wellbeing()


def bearable(user: User) -> Q:
    """A filter on tasks of any kind. A post that the model could not read may hold anything."""
    wellbeing = wellbeing_of(user)
    tasks = Q()
    for subject in wellbeing.avoided:
        tasks &= Q(severe__isnull=False) & ~Q(subjects__contains=f" {subject} ")
    # `severe=False` would become NOT severe, for which SQLite uses no index.
    return tasks & Q(severe__in=[False]) if is_at_cap(user) else tasks


def is_shielded_from(user: User, task: Task) -> bool:
    """For lists, which fold such a post's text away."""
    own = wellbeing_of(user)
    if task.reason == Task.Reason.DRAWN and task.state != Task.State.DONE:
        # Folding only the severe ones would give the prediction away.
        task = Task()
    is_avoided = any(task.severe is None or f" {each} " in task.subjects for each in own.avoided)
    is_covered = task.severe is not False and (own.cover_severe or own.severe_per_hour is not None)
    return is_avoided or is_covered or (own.mask_spans and (task.score or 1) >= 0.2)


def is_at_cap(user: User) -> bool:
    cap = wellbeing_of(user).severe_per_hour
    if cap is None:
        return False
    lately = user.reviews.filter(created_at__gt=timezone.now() - timedelta(hours=1))
    severe = lately.exclude(state=Review.State.RELEASED).exclude(task__severe=False)
    return severe.values("task").distinct().count() >= cap
