"""Which language model the site uses, if any."""

from collections.abc import Iterable

import httpx2
from django.db import transaction

from inference.language_model.client import Endpoint
from moderation.language_model.sealing import seal
from moderation.models import Commission, Event, LanguageModel, Queue, Suggestion, User
from moderation.triage.controls import hold_controls


def configured_endpoint() -> Endpoint | None:
    model = LanguageModel.objects.first()
    return model.endpoint if model else None


@transaction.atomic
def set_language_model(
    *, url: str, name: str, key: str, seconds: int, shots: int, queues: Iterable[Queue], by: User
) -> None:
    """A blank key keeps the stored one, but never for another address. Failures are forgotten."""
    hold_controls()
    key = seal(key)
    if not key and (before := LanguageModel.objects.filter(url=url).first()):
        key = before.key
    LanguageModel(pk=1, url=url, name=name, key=key, seconds=seconds, shots=shots).save()
    chosen = [queue.pk for queue in queues]
    Queue.objects.update(has_suggestions=False)
    Queue.objects.filter(pk__in=chosen).update(has_suggestions=True)
    Suggestion.objects.filter(retry_at__isnull=False).delete()
    details = {"host": httpx2.URL(url).host, "model": name, "shots": shots, "queues": chosen}
    Event.objects.create(kind=Event.Kind.LANGUAGE_MODEL_SET, user=by, details=details)


@transaction.atomic
def remove_language_model(*, by: User) -> None:
    hold_controls()
    if LanguageModel.objects.all().delete()[0]:
        Queue.objects.update(has_suggestions=False)
        unfinished = Commission.objects.filter(state=Commission.State.OPEN)
        unfinished.update(state=Commission.State.CANCELLED)
        Event.objects.create(kind=Event.Kind.LANGUAGE_MODEL_REMOVED, user=by)
