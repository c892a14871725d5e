"""Find posts."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation.intake.folding import fold
from moderation.models import Post, Task

STATES = {
    "waiting": Q(
        revision__tasks__state__in=(Task.State.UNSCORED, Task.State.WAITING, Task.State.LEASED),
        revision__tasks__subject=None,
    ),
    "by_person": Q(decision__user__isnull=False),
    "by_rule": Q(decision__isnull=False, decision__user=None),
    "unreviewed": Q(revision__tasks__state=Task.State.UNREVIEWED),
}
FIELDS = {
    "text": "revision__folded__contains",
    "author": "author",
    "link": "revision__url__startswith",
    "id": "external_id",
    "thread": "thread_id",
}


def find_posts(
    *,
    q: str = "",
    by: str = "text",
    state: str = "",
    hours: int | None = None,
    **exact: object,
) -> QuerySet[Post]:
    """The newest first. A blank filter matches everything."""
    paths = {
        "source": "source",
        "language": "revision__language",
        "action": "decision__action",
        "ruling": "decision__ruling",
    }
    posts = Post.objects.filter(**{paths[name]: value for name, value in exact.items() if value})
    if q:
        posts = posts.filter(**{FIELDS[by]: (fold(q) or q) if by == "text" else q})
    if hours:
        posts = posts.filter(revision__received_at__gt=timezone.now() - timedelta(hours=hours))
    return posts.filter(STATES.get(state, Q())).order_by("-id")
