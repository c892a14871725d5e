"""A source's decisions in the order that they were published, for those who poll."""

from dataclasses import dataclass

from moderation.models import Feed, Outbox, Source
from moderation.review.errors import ConflictError
from moderation.webhooks.publishing import due, publish

# All that an event's body is made from.
RELATED = ("source", "post", "revision", "decision", "prediction__version", "prediction__revision")
UNREAD = ("revision__text", "revision__folded", "revision__parent_text")


@dataclass(frozen=True)
class Page:
    events: list[Outbox]
    cursor: int
    has_more: bool


def read_feed(source: Source, *, cursor: int, limit: int) -> Page:
    """Raises ConflictError past the end, as after a backup was restored."""
    # The feed does not wait for a worker, and an idle poll takes no lock.
    is_behind = due().filter(source=source).exists() and publish(source.pk)
    length = Feed.objects.filter(source=source).values_list("length", flat=True).first() or 0
    if cursor > length:
        raise ConflictError(f"The cursor is past the end of this source's feed, which is {length}.")
    unread = Outbox.objects.filter(source=source, position__gt=cursor, position__lte=length)
    wanted = unread.exclude(type=Outbox.Type.SCORED).order_by("position")
    events = list(wanted.select_related(*RELATED).defer(*UNREAD)[: limit + 1])
    current = [event for event in events[:limit] if not event.is_outdated]
    if len(events) > limit:
        return Page(current, events[limit - 1].position or 0, has_more=True)
    return Page(current, length, has_more=is_behind)
