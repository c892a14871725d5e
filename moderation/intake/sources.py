"""Where posts come from: a platform, or a researcher's collection."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from moderation.models import Event, Queue, Source, User
from moderation.triage.queues import save_queue


def open_platform(name: str) -> Source:
    """A new one, or the one of that name. Raises ValidationError."""
    Source(name=name).clean_fields()
    return Source.objects.get_or_create(name=name, kind=Source.Kind.PLATFORM)[0]


@transaction.atomic
def open_collection(name: str, topic: str = "", *, by: User | None) -> Source:
    """The same, for posts that are scored and open to labelling, but apart from the live work."""
    Source(name=name, topic=topic).clean_fields()
    source, is_new = Source.objects.update_or_create(
        kind=Source.Kind.COLLECTION, name=name, defaults={"topic": topic} if topic else {}
    )
    if is_new:
        if Queue.objects.filter(name=name).exists():
            raise ValidationError(_("A queue already has this name."))
        save_queue(Queue(name=name, collection=source), (), by=by)
    return source


@transaction.atomic
def set_drop_in_queueing(source: Source, *, is_on: bool, by: User) -> None:
    Source.objects.filter(pk=source.pk).update(queues_drop_ins=is_on)
    details = {"source": source.pk, "queues_drop_ins": is_on}
    Event.objects.create(kind=Event.Kind.CONTROLS_SET, user=by, details=details)


def open_source(name: str, *, is_collection: bool, topic: str = "", by: User | None) -> Source:
    """A new one, or the one of that name. Raises ValidationError."""
    return open_collection(name, topic, by=by) if is_collection else open_platform(name)
