"""Send an endpoint what is due to it, and record how that went."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from http import HTTPStatus
from random import uniform

from django.db import transaction
from django.utils import timezone
from rest_framework.renderers import JSONRenderer

from moderation.api.events import bodies_of
from moderation.models import Delivery, Endpoint, Event
from moderation.webhooks.feed import RELATED, UNREAD
from moderation.webhooks.leases import lease, release, sendable, still_leased
from moderation.webhooks.sending import Attempt, Message, send
from moderation.webhooks.signing import signed_headers

AT_ONCE = 8
# After this an endpoint gives up its thread, and waits for the next tick like the others.
TURN_SECONDS = 10
RETRY_SECONDS = (5, 30, 120, 600, 1800, 3600, 2 * 3600, 4 * 3600, 8 * 3600, 12 * 3600)
MOST_ATTEMPTS_KEPT = 20


def deliver_to(id: int) -> None:
    deadline = time.monotonic() + TURN_SECONDS
    while time.monotonic() < deadline and _deliver_some(id):
        continue


def _deliver_some(id: int) -> bool:
    """One batch. False if there was none, or another worker has the endpoint."""
    if not (endpoint := lease(id)):
        return False
    due = sendable().filter(endpoint=endpoint).order_by("due_at", "id")
    due = due.select_related(*(f"event__{name}" for name in RELATED))
    found = list(due.defer(*(f"event__{name}" for name in UNREAD))[:AT_ONCE])
    outdated = [each.pk for each in found if each.event and each.event.is_outdated]
    Delivery.objects.filter(pk__in=outdated).update(state=Delivery.State.OUTDATED)
    if batch := _one_a_post([each for each in found if each.pk not in outdated]):
        _record(endpoint, batch, send(endpoint.url, _messages(endpoint, batch)))
    else:
        release(endpoint)
    return bool(found)


def _one_a_post(deliveries: Sequence[Delivery]) -> list[Delivery]:
    """So that a post's events arrive in order, unless one of them fails."""
    first: dict[int | None, Delivery] = {}
    for each in deliveries:
        first.setdefault(each.event.post_id if each.event else None, each)
    return list(first.values())


def _messages(endpoint: Endpoint, batch: Sequence[Delivery]) -> list[Message]:
    bodies = [JSONRenderer().render(body) for body in bodies_of(batch)]
    return [
        Message(signed_headers(endpoint, delivery.uid, body), body)
        for delivery, body in zip(batch, bodies, strict=True)
    ]


@transaction.atomic
def _record(endpoint: Endpoint, batch: Sequence[Delivery], attempts: Sequence[Attempt]) -> None:
    # A worker that froze past its lease must store nothing: another may have done the work.
    if not (held := still_leased(endpoint).select_for_update(no_key=True).first()):
        return
    for delivery, attempt in zip(batch, attempts, strict=True):
        _move_on(delivery, attempt)
    Delivery.objects.bulk_update(batch, ["state", "failures", "attempts", "due_at"])
    is_working = any(attempt.succeeded for attempt in attempts)
    held.failing_since = None if is_working else held.failing_since or timezone.now()
    if held.url == endpoint.url and any(each.status == HTTPStatus.GONE for each in attempts):
        held.state = Endpoint.State.GONE
        Event.objects.create(kind=Event.Kind.WEBHOOK_GONE, details={"endpoint": held.pk})
    held.save(update_fields=["failing_since", "state"])
    release(endpoint)


def _move_on(delivery: Delivery, attempt: Attempt) -> None:
    delivery.attempts = [*delivery.attempts, asdict(attempt)][-MOST_ATTEMPTS_KEPT:]
    delivery.due_at = timezone.now()
    if attempt.succeeded:
        delivery.state = Delivery.State.DELIVERED
    elif delivery.event and delivery.failures < len(RETRY_SECONDS):
        seconds = max(RETRY_SECONDS[delivery.failures], attempt.retry_after)
        # Spread out, so that what failed together does not all come back together.
        delivery.due_at += timedelta(seconds=seconds * uniform(1, 1.1))
        delivery.failures += 1
    else:
        delivery.state = Delivery.State.FAILED
