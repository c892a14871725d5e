"""Erase posts by age, once an admin has set one."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from moderation.models import Controls, Post
from moderation.privacy.erasure import AT_ONCE, erase


def older_than(days: int) -> QuerySet[Post]:
    """By when their latest wording arrived."""
    cutoff = timezone.now() - timedelta(days)
    return Post.objects.filter(erased_at=None, held=False, revision__received_at__lt=cutoff)


def erase_old() -> bool:
    """One batch. False if there were none."""
    days = Controls.objects.get().retention_days
    if not days:
        return False
    ids = list(older_than(days).order_by("id").values_list("id", flat=True)[:AT_ONCE])
    return bool(erase(Post.objects.filter(pk__in=ids), cause="retention").erased)
