"""Where the last hour's abuse is gathering."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Max, Q, Sum
from django.utils import timezone

from moderation.models import Task
from moderation.models.work import IS_CURRENT, IS_LIVE

LATELY = timedelta(hours=1)
MOST_LISTED = 10
FEWEST_POSTS = 2


def hottest(field: str) -> list[Any]:
    """The threads or authors with the most posts that are likely abusive."""
    recent = Task.of_posts.filter(IS_LIVE, created_at__gt=timezone.now() - LATELY)
    current = recent.filter(IS_CURRENT)
    groups: Any = current.values(
        name=F(f"revision__post__{field}"),
        source=F("revision__post__source"),
        source_name=F("revision__post__source__name"),
    )
    counted = groups.exclude(name="").annotate(
        posts=Count("id"),
        flagged=Count("id", filter=Q(score__gte=0.5) | Q(reason=Task.Reason.WATCH_TERM)),
        reports=Sum("revision__post__reports"),
        title=Max("revision__thread_title"),
    )
    return list(
        counted.filter(posts__gte=FEWEST_POSTS).order_by("-flagged", "-posts")[:MOST_LISTED]
    )
