"""A researcher's posts: scored and open to labelling, but apart from the live work."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from moderation.models import Queue, Source, User
from moderation.triage.queues import save_queue


@transaction.atomic
def open_collection(name: str, topic: str = "", *, by: User | None) -> Source:
    """A new collection, or the one of that name. Raises ValidationError."""
    source, is_new = Source.objects.update_or_create(
        kind=Source.Kind.COLLECTION, name=name, defaults={"topic": topic} if topic else {}
    )
    source.full_clean()
    if is_new:
        if Queue.objects.filter(name=name).exists():
            raise ValidationError(_("A queue already has this name."))
        save_queue(Queue(name=name, collection=source), (), by=by)
    return source
