"""A worker's lease on an endpoint, so that a slow receiver takes up one thread and no more."""

from datetime import timedelta
from uuid import uuid4

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from moderation.models import Delivery, Endpoint

# Longer than a batch's deadline. If its worker dies, the batch is sent again after this.
LEASE = timedelta(seconds=30)


def sendable() -> QuerySet[Delivery]:
    return Delivery.objects.filter(state=Delivery.State.PENDING, due_at__lte=timezone.now())


def endpoints_with_work() -> list[int]:
    has_work = Exists(sendable().filter(endpoint=OuterRef("pk")))
    return list(_free().filter(has_work).values_list("id", flat=True))


def lease(id: int) -> Endpoint | None:
    token = uuid4()
    _free().filter(pk=id).update(lease_token=token, leased_until=timezone.now() + LEASE)
    return Endpoint.objects.filter(pk=id, lease_token=token).select_related("source").first()


def still_leased(endpoint: Endpoint) -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(pk=endpoint.pk, lease_token=endpoint.lease_token)


def release(endpoint: Endpoint) -> None:
    still_leased(endpoint).update(lease_token=None, leased_until=timezone.now())


def _free() -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(state=Endpoint.State.ON, leased_until__lte=timezone.now())
