"""API keys, and the sources that hold them."""

import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotations.digests import digest
from moderation.models import Event, Key, Source, User


@transaction.atomic
def add_source_key(name: str, *, by: User | None = None) -> str:
    """Creates the source if it is new."""
    Source(name=name).clean_fields()
    source, _ = Source.objects.get_or_create(name=name, kind=Source.Kind.PLATFORM)
    return add_key(source=source, by=by)


@transaction.atomic
def add_key(
    *, source: Source | None = None, user: User | None = None, by: User | None = None
) -> str:
    # The key is random and long, so a fast digest is as safe as a slow one.
    secret = f"hakem_{secrets.token_urlsafe(32)}"
    key = Key.objects.create(digest=digest(secret), ending=secret[-4:], source=source, user=user)
    owner = {"key": key.pk, "source": key.source_id, "user": key.user_id}
    Event.objects.create(kind=Event.Kind.KEY_ADDED, user=by, details=owner)
    return secret


@transaction.atomic
def revoke_key(key: Key, *, by: User) -> None:
    if live_keys().filter(pk=key.pk).update(revoked_at=timezone.now()):
        Event.objects.create(kind=Event.Kind.KEY_REVOKED, user=by, details={"key": key.pk})


def live_keys() -> QuerySet[Key]:
    return Key.objects.filter(revoked_at=None).order_by("id")


def find_key(secret: str) -> Key | None:
    keys = live_keys().select_related("source", "user__wellbeing").exclude(user__is_active=False)
    return keys.filter(digest=digest(secret)).first()
