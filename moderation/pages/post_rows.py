"""Posts as the rows of a list, shielded as their reader has asked."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet

from moderation.models import Post, Task, User
from moderation.wellbeing.limits import is_shielded_from


def own_tasks(revisions: Iterable[int | None]) -> dict[int | None, Task]:
    tasks = Task.of_posts.filter(revision__in=list(revisions))
    return {task.revision_id: task for task in tasks}


def with_details(posts: QuerySet[Post]) -> QuerySet[Post]:
    return posts.select_related("source", "revision", "decision__user", "decision__ruling")


def rows_of(posts: Sequence[Post], user: User) -> list[dict[str, Any]]:
    tasks = own_tasks(post.revision_id for post in posts)
    return [
        {"post": post, "task": task, "is_shielded": is_shielded_from(user, task)}
        for post in posts
        if (task := tasks.get(post.revision_id))
    ]
