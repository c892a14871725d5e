"""Lock posts first and then their tasks, so that nothing deadlocks."""

from collections.abc import Collection
from operator import attrgetter

from django.db.models import QuerySet

from annotations.database.prepared import prepared
from moderation.models import Post, Task
from moderation.models.work import IS_CURRENT, IS_PRESENT


def lock_tasks(tasks: QuerySet[Task]) -> list[Task]:
    """The own tasks of current wordings."""
    list(_posts_to_lock(tasks))
    return sorted(_tasks_to_lock(tasks), key=attrgetter("pk"))


def lock_tasks_with(ids: Collection[int]) -> list[Task]:
    _lock_posts_of(ids)
    return sorted(_lock_tasks_with(ids), key=attrgetter("pk"))


def hold_tasks(ids: Collection[int]) -> None:
    """The same locks, without reading the rows."""
    _lock_posts_of(ids)
    _lock_ids(ids)


def _posts_to_lock(tasks: QuerySet[Task]) -> QuerySet[Post, tuple[int]]:
    posts = Post.objects.filter(pk__in=tasks.values("revision__post")).order_by("id")
    return posts.select_for_update(no_key=True).values_list("id")


def _tasks_to_lock(tasks: QuerySet[Task]) -> QuerySet[Task]:
    current = tasks.filter(IS_CURRENT, IS_PRESENT, subject=None)
    related = ("revision__prediction", "revision__post__source", "revision__post__decision")
    unread = ("revision__folded", "revision__post__decision__value")
    return current.select_for_update(of=["self"]).select_related(*related).defer(*unread)


@prepared
def _lock_posts_of(tasks: Collection[int]) -> QuerySet[Post, tuple[int]]:
    return _posts_to_lock(Task.objects.filter(pk__in=tasks))


@prepared
def _lock_ids(ids: Collection[int]) -> QuerySet[Task, tuple[int]]:
    return Task.objects.filter(pk__in=ids).select_for_update().values_list("id")


@prepared
def _lock_tasks_with(ids: Collection[int]) -> QuerySet[Task]:
    return _tasks_to_lock(Task.objects.filter(pk__in=ids))
