from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from moderation.models import Decision, Delivery
from moderation.webhooks.delivering import deliver_to
from moderation.webhooks.leases import endpoints_with_work
from moderation.webhooks.publishing import publish_due


def feed(source, **query):
    return source.get("/api/v1/events/", query).json()


def told(source):
    """The type, cause and action of each event in the feed."""
    return [(e["type"], e["data"]["cause"], e["data"]["action"]) for e in feed(source)["events"]]


def end_grace():
    waiting = Decision.objects.filter(announce_at__gt=timezone.now())
    waiting.update(announce_at=timezone.now())


def work():
    """What the worker does in one tick."""
    publish_due()
    for endpoint in endpoints_with_work():
        deliver_to(endpoint)


def wait(**time):
    Delivery.objects.update(due_at=F("due_at") - timedelta(**time))
    work()
