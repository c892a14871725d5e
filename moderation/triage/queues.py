"""What admins change about queues. Waiting posts follow within seconds."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Max

from moderation.models import Event, Queue, Route, Task, User
from moderation.triage.controls import WAITING, hold_controls, mark_stale


@transaction.atomic
def save_queue(queue: Queue, members: Iterable[User], *, by: User | None) -> None:
    hold_controls()
    queue.save()
    queue.members.set(members)
    if queue.retired:
        queue.routes.all().delete()
        appeals = Task.objects.filter(WAITING, queue=queue, kind=Task.Kind.APPEAL)
        appeals.update(queue=Queue.objects.get(is_default=True))
    names = ("id", "order", "policy", "target_minutes", "opinion_percent", "opinions", "retired")
    details = {name: getattr(queue, name) for name in names}
    details["members"] = [member.pk for member in members]
    Event.objects.create(kind=Event.Kind.QUEUE_SAVED, user=by, details=details)
    mark_stale(WAITING)


@transaction.atomic
def save_route(route: Route, *, by: User) -> None:
    hold_controls()
    if not route.pk:
        route.position = Route.objects.aggregate(last=Max("position", default=0))["last"] + 1
    route.save()
    _reroute(by)


@transaction.atomic
def raise_route(route: Route, *, by: User) -> None:
    hold_controls()
    route.refresh_from_db()
    if above := Route.objects.filter(position__lt=route.position).last():
        route.position, above.position = above.position, route.position
        Route.objects.bulk_update([route, above], ["position"])
        _reroute(by)


@transaction.atomic
def delete_route(route: Route, *, by: User) -> None:
    hold_controls()
    route.delete()
    _reroute(by)


def _reroute(by: User) -> None:
    details = {"routes": list(Route.objects.values())}
    Event.objects.create(kind=Event.Kind.ROUTES_CHANGED, user=by, details=details)
    mark_stale(WAITING)
