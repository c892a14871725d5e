"""Find posts."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.db.models.lookups import IsNull
from django.utils import timezone

from moderation.find.text_index import candidates
from moderation.intake.folding import fold
from moderation.models import Post, Ruling, Task

STATES = {
    "waiting": Q(revision__tasks__state__in=Task.OPEN, revision__tasks__subject=None),
    # With a sum, so that no index leads to all of them, which would then have to be sorted.
    "by_person": Q(IsNull(F("decision__user") + 0, False)),
    "by_rule": Q(IsNull(F("decision__user") + 0, True), decision__isnull=False),
    "unreviewed": Q(revision__tasks__state=Task.State.UNREVIEWED),
}
FIELDS = {"author": "author", "id": "external_id", "thread": "thread_id"}


class Search(NamedTuple):
    wanted: Q
    is_by_index: bool = False


def search(q: str, by: str = "text") -> Search:
    """A filter on posts. By text, it also fits any other rows that have a revision."""
    if not q:
        return Search(Q())
    if by in FIELDS:
        return Search(Q((FIELDS[by], q)), is_by_index=True)
    if by == "link":
        return Search(Q(revision__url__startswith=q))
    folded = fold(q) or q
    contains, few = Q(revision__folded__contains=folded), candidates(folded)
    return Search(contains) if few is None else Search(contains & Q(revision__in=few), True)


def find_posts(
    *,
    q: str = "",
    by: str = "text",
    state: str = "",
    hours: int | None = None,
    ruling: Ruling | None = None,
    **exact: object,
) -> tuple[QuerySet[Post], bool]:
    """The newest first, and whether an index finds them. A blank filter matches everything."""
    paths = {"source": "source", "language": "revision__language", "action": "decision__action"}
    wanted, is_by_index = search(q, by)
    posts = Post.objects.filter(wanted, **{paths[name]: v for name, v in exact.items() if v})
    if hours:
        posts = posts.filter(revision__received_at__gt=timezone.now() - timedelta(hours=hours))
    if ruling and ruling.kind == Ruling.Kind.BULK:
        posts, is_by_index = posts.filter(decision__ruling=ruling), True
    elif ruling:
        posts = posts.alias(ruled=F("decision__ruling") + 0).filter(ruled=ruling.pk)
    return posts.filter(STATES.get(state, Q())).order_by("-id"), is_by_index
