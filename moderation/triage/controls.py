"""The switches, and the lock that changes to many posts take first."""

from django.db import transaction
from django.db.models import Q, QuerySet

from annotations.database.prepared import prepared
from moderation.models import Controls, Event, Task, User

WAITING = Q(state=Task.State.WAITING)


def read_controls() -> Controls:
    return _controls(is_held=False)[0]


def hold_controls() -> Controls:
    """Such changes go one at a time, so none deadlocks, and none acts on a switch that is off."""
    return _controls(is_held=True)[0]


def mark_stale(which: Q) -> None:
    """The chores worker triages them again within seconds."""
    Task.of_posts.filter(which).exclude(state=Task.State.CANCELLED).update(stale=True)


@transaction.atomic
def set_controls(*, by: User, **values: bool | int | None) -> None:
    Controls.objects.filter(pk=hold_controls().pk).update(**values)
    Event.objects.create(kind=Event.Kind.CONTROLS_SET, user=by, details=values)
    mark_stale(WAITING)


@prepared
def _controls(*, is_held: bool) -> QuerySet[Controls]:
    return Controls.objects.select_for_update() if is_held else Controls.objects.all()
