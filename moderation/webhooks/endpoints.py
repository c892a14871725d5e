"""What admins do to endpoints."""

from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import F, Min, QuerySet
from django.utils import timezone

from moderation.models import Delivery, Endpoint, Event, Source, User
from moderation.webhooks.leases import sendable
from moderation.webhooks.publishing import hold_feed
from moderation.webhooks.sending import host_of
from moderation.webhooks.signing import secret_of


@transaction.atomic
def add_endpoint(
    source: Source, *, url: str, types: list[str], by: User | None
) -> tuple[Endpoint, str]:
    """Returns it with its secret."""
    endpoint = Endpoint.objects.create(source=source, url=url, types=types)
    _log(Event.Kind.WEBHOOK_SAVED, endpoint, by, host=host_of(url), types=types)
    return endpoint, secret_of(endpoint.seed)


@transaction.atomic
def change_endpoint(endpoint: Endpoint, *, url: str, types: list[str], by: User) -> None:
    _row(endpoint).update(url=url, types=types)
    _log(Event.Kind.WEBHOOK_SAVED, endpoint, by, host=host_of(url), types=types)
    _hurry(endpoint)


@transaction.atomic
def pause(endpoint: Endpoint, *, by: User) -> None:
    """Its events go on being queued."""
    _row(endpoint).update(state=Endpoint.State.PAUSED)
    _log(Event.Kind.WEBHOOK_SAVED, endpoint, by, state=Endpoint.State.PAUSED)


@transaction.atomic
def resume(endpoint: Endpoint, *, by: User) -> None:
    _row(endpoint).update(state=Endpoint.State.ON, failing_since=None)
    _log(Event.Kind.WEBHOOK_SAVED, endpoint, by, state=Endpoint.State.ON)
    _hurry(endpoint)


@transaction.atomic
def rotate_secret(endpoint: Endpoint, *, by: User) -> str:
    seed = uuid4()
    _row(endpoint).update(old_seed=F("seed"), seed=seed, rotated_at=timezone.now())
    _log(Event.Kind.WEBHOOK_ROTATED, endpoint, by)
    return secret_of(seed)


@transaction.atomic
def remove_endpoint(endpoint: Endpoint, *, by: User) -> None:
    hold_feed(endpoint.source_id)  # so that nothing is being queued for it
    _row(endpoint).update(lease_token=None)  # nor recorded
    _log(Event.Kind.WEBHOOK_REMOVED, endpoint, by)
    _row(endpoint).delete()


def send_test(endpoint: Endpoint) -> None:
    """By the worker, as real events go, but ahead of any backlog and with no retry."""
    first = sendable().filter(endpoint=endpoint).aggregate(at=Min("due_at"))["at"] or timezone.now()
    Delivery.objects.create(endpoint=endpoint, due_at=first - timedelta(milliseconds=1))


@transaction.atomic
def replay(endpoint: Endpoint, deliveries: QuerySet[Delivery], *, by: User) -> int:
    """With their first ids and sequence numbers, and a full round of retries."""
    _row(endpoint).select_for_update(no_key=True).first()  # before its deliveries, as a worker does
    own = deliveries.filter(endpoint=endpoint)
    count = own.update(state=Delivery.State.PENDING, failures=0, due_at=timezone.now())
    _log(Event.Kind.WEBHOOK_REPLAYED, endpoint, by, deliveries=count)
    return count


def _hurry(endpoint: Endpoint) -> None:
    """Whatever was wrong may be mended now, so its retries need not wait."""
    now = timezone.now()
    endpoint.deliveries.filter(state=Delivery.State.PENDING, due_at__gt=now).update(due_at=now)


def _row(endpoint: Endpoint) -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(pk=endpoint.pk)


def _log(kind: Event.Kind, endpoint: Endpoint, by: User | None, **details: object) -> None:
    details = {"endpoint": endpoint.pk, "source": endpoint.source_id, **details}
    Event.objects.create(kind=kind, user=by, details=details)
