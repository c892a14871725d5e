"""Which queue a post goes to, and who may work it."""

from django.db.models import Q, QuerySet

from annotations.database.prepared import prepared
from annotations.label import Label
from moderation.models import Queue, Revision, Route, User
from moderation.wellbeing.exposure import named_subjects


class Router:
    def __init__(self) -> None:
        self.routes = _routes()
        self.homes = {queue.collection_id: queue for queue in _homes()}

    def queue_for(self, revision: Revision, label: Label, score: float | None) -> Queue:
        if collection := self.homes.get(revision.post.source_id):
            return collection
        if not self.routes:
            return self.homes[None]
        # The queue's name would give a blind check away, but a threat must reach its people.
        if revision.post.hides_prediction and "threat" not in (label.categories or ()):
            label, score = Label(), None
        fitting = (route.queue for route in self.routes if _fits(route, revision, label, score))
        return next(fitting, self.homes[None])


def queues_of(user: User) -> QuerySet[Queue]:
    return Queue.objects.filter(Q(members=user) | Q(members=None))


@prepared
def _routes() -> QuerySet[Route]:
    return Route.objects.select_related("queue")


@prepared
def _homes() -> QuerySet[Queue]:
    return Queue.objects.filter(Q(is_default=True) | Q(collection__isnull=False))


def _fits(route: Route, revision: Revision, label: Label, score: float | None) -> bool:
    choices = (
        (route.languages, {revision.language}),
        (route.sources, {revision.post.source_id}),
        (route.categories, set(label.categories or ())),
        (route.subjects, named_subjects(label)),
    )
    return (
        all(not wanted or not found.isdisjoint(wanted) for wanted, found in choices)
        and (score or 0) >= (route.least_percent or 0) / 100
        and revision.post.reports >= (route.least_reports or 0)
    )
