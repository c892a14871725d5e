"""The switches, and the lock that changes to many posts take first."""

from django.db import transaction
from django.db.models import Q

from moderation.models import Controls, Event, Task, User

WAITING = Q(state=Task.State.WAITING)


def hold_controls() -> Controls:
    """Such changes go one at a time, so none deadlocks, and none acts on a switch that is off."""
    return Controls.objects.select_for_update().get()


def mark_stale(which: Q) -> None:
    """The chores worker triages them again within seconds."""
    Task.of_posts.filter(which).exclude(state=Task.State.CANCELLED).update(stale=True)


@transaction.atomic
def set_controls(*, by: User, **values: bool | int | None) -> None:
    Controls.objects.filter(pk=hold_controls().pk).update(**values)
    Event.objects.create(kind=Event.Kind.CONTROLS_SET, user=by, details=values)
    mark_stale(WAITING)
