"""Erase posts by age, once an admin has set one."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from moderation.models import Controls, Post, Revision, Task
from moderation.privacy.erasure import AT_ONCE, erase

# Posts get their ids in the order that they arrive, give or take this.
SLACK = timedelta(hours=1)


def older_than(days: int) -> QuerySet[Post]:
    """By when their latest wording arrived."""
    cutoff = timezone.now() - timedelta(days)
    old = Post.objects.filter(erased_at=None, held=False, revision__received_at__lt=cutoff)
    # Or each look would read every post that is too young.
    younger = _first_to_arrive_after(cutoff + SLACK)
    return old.filter(pk__lt=younger) if younger else old


def _first_to_arrive_after(time: datetime) -> int | None:
    is_edit = Revision.objects.filter(post=OuterRef("revision__post"), pk__lt=OuterRef("revision"))
    tasks = Task.of_posts.filter(created_at__gt=time, revision__received_at__gt=time)
    arrivals = tasks.exclude(Exists(is_edit)).order_by("created_at")
    return arrivals.values_list("revision__post", flat=True).first()


def erase_old() -> bool:
    """One batch. False if there were none."""
    days = Controls.objects.get().retention_days
    if not days:
        return False
    ids = list(older_than(days).order_by("id").values_list("id", flat=True)[:AT_ONCE])
    return bool(erase(Post.objects.filter(pk__in=ids), cause="retention").erased)
