"""Which endpoints an admin should look at."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from moderation.models import Delivery, Endpoint

# A receiver that is only restarting is back within this.
PATIENCE = timedelta(minutes=1)
LATELY = timedelta(days=1)


def given_up() -> QuerySet[Delivery]:
    return Delivery.objects.filter(state=Delivery.State.FAILED).exclude(event=None)


def with_health() -> QuerySet[Endpoint]:
    # It may take most events and refuse some.
    lately = given_up().filter(endpoint=OuterRef("pk"), due_at__gt=timezone.now() - LATELY)
    return Endpoint.objects.select_related("source").annotate(loses_events=Exists(lately))


def failing() -> QuerySet[Endpoint]:
    is_down = Q(failing_since__lte=timezone.now() - PATIENCE) | Q(state=Endpoint.State.GONE)
    in_use = with_health().exclude(state=Endpoint.State.PAUSED)
    return in_use.filter(is_down | Q(loses_events=True)).order_by("id")
