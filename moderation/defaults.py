"""What every site has from its first start."""

from dataclasses import asdict

from django.conf import settings
from django.db import transaction
from django.utils import translation

from annotations.database.postgresql import analyse_often
from annotations.models import Term
from annotations.taxonomy import DEFAULT_TAXONOMY
from inference.versions import install_starter
from moderation.find.text_index import create_text_index
from moderation.log.triggers import protect_events
from moderation.models import Controls, Event, Queue, Task
from moderation.policy.wording import TERM_DESCRIPTIONS, TERM_NAMES


def install_defaults() -> None:
    if not Term.objects.exists():
        Term.objects.bulk_create(
            Term(
                kind=kind,
                key=key,
                names=_in_every_language(TERM_NAMES[key]),
                descriptions=_in_every_language(TERM_DESCRIPTIONS.get(key, "")),
            )
            for kind, keys in asdict(DEFAULT_TAXONOMY).items()
            for key in keys
        )
    Queue.objects.get_or_create(is_default=True, defaults={"name": "General"})
    Controls.objects.get_or_create(pk=1)
    protect_events()
    create_text_index()
    analyse_often(Task)
    with transaction.atomic():
        if starter := install_starter():
            Event.objects.create(kind=Event.Kind.MODEL_DEPLOYED, details={"version": starter.name})


def _in_every_language(lazy_text: object) -> dict[str, str]:
    texts = {}
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            texts[language] = str(lazy_text)
    return texts
