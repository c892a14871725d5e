"""Number committed events, and queue their deliveries.

An id is drawn before its transaction commits, so a reader that followed ids would pass over a
slow transaction's event. Positions are given afterwards, by one publisher at a time.
"""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation.models import Decision, Delivery, Endpoint, Feed, Outbox

AT_ONCE = 500


def due() -> QuerySet[Outbox]:
    """Unpublished, and not waiting out a decision's grace for undoing."""
    is_due = Q(decision=None) | Q(decision__announce_at__lte=timezone.now())
    return Outbox.objects.filter(is_due, position=None)


def publish_due() -> bool:
    """One batch for each source. False if that was all."""
    sources = list(due().values_list("source", flat=True).distinct())
    is_full = [publish(source) for source in sources]
    return any(is_full)


def hold_feed(source: int) -> Feed:
    return Feed.objects.select_for_update().get_or_create(source_id=source)[0]


@transaction.atomic
def publish(source: int) -> bool:
    """One batch. False if that was all."""
    feed = hold_feed(source)
    waiting = due().filter(source=source).select_related("decision").order_by("id")
    batch = list(waiting[:AT_ONCE])
    unheard, latest = _overtaken(batch), _latest(batch)
    published = []
    for event in batch:
        before = latest.get(event.post_id)
        standing = before.decision if before else None
        is_change = event.type in Outbox.CHANGES
        if event.pk in unheard or (is_change and _is_same(event.decision, standing)):
            unheard.add(event.pk)
            continue
        if is_change:
            event.type = Outbox.Type.SUPERSEDED if standing else Outbox.Type.DECIDED
            event.supersedes = standing
        else:
            # So that whichever of a post's events is the newest says all that a receiver needs.
            event.decision = standing
        feed.length += 1
        event.position = feed.length
        event.sequence = max(before.sequence or 0 if before else 0, feed.floor) + 1
        latest[event.post_id] = event
        published.append(event)

    feed.save()
    Outbox.objects.filter(pk__in=unheard).delete()
    # An upsert, since bulk_update builds a CASE for every cell and is many times slower.
    Outbox.objects.bulk_create(
        published,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["type", "decision", "supersedes", "position", "sequence"],
    )
    Delivery.objects.bulk_create(
        Delivery(endpoint=endpoint, event=event, uid=event.uid)
        for endpoint in Endpoint.objects.filter(source=source)
        for event in published
        if event.type in endpoint.types
    )
    return len(batch) == AT_ONCE


def _overtaken(batch: Sequence[Outbox]) -> set[int]:
    """Of these posts' events, due or not, those whose decision did not outlast its grace."""
    in_batch = {event.pk for event in batch}
    unpublished = Outbox.objects.filter(post__in={e.post_id for e in batch}, sequence=None)
    overtaken: set[int] = set()
    later: defaultdict[int, list[Outbox]] = defaultdict(list)
    for event in unpublished.select_related("decision").order_by("-id"):
        for change in later[event.post_id]:
            # The ids say so too, in case two machines' clocks disagree.
            is_passed = change.pk in in_batch and event.pk not in in_batch
            is_sooner = event.decision and change.created_at < event.decision.announce_at
            if (is_sooner or is_passed) and _cancels(change, event):
                overtaken.add(event.pk)
        if event.type in Outbox.CHANGES:
            later[event.post_id].append(event)
    return overtaken


def _cancels(change: Outbox, event: Outbox) -> bool:
    """An appeal has had its answer even if a supervisor then decided otherwise."""
    is_appeal = event.type == Outbox.Type.APPEAL_RESOLVED
    return event.type in Outbox.CHANGES or (is_appeal and change.cause != Outbox.Cause.DECIDED)


def _latest(batch: Sequence[Outbox]) -> dict[int, Outbox]:
    """What each post's source was last told."""
    told = Outbox.objects.filter(post__in={event.post_id for event in batch}).exclude(sequence=None)
    return {event.post_id: event for event in told.select_related("decision").order_by("sequence")}


def _is_same(one: Decision | None, other: Decision | None) -> bool:
    """A decision that is restored is a new row, with its first time."""
    if one and other:
        return (one.created_at, one.action) == (other.created_at, other.action)
    return one is other
