"""People, sources and their keys."""

import secrets

from django.contrib.auth.password_validation import validate_password
from django.db import transaction

from annotations.digests import digest
from moderation.models import Event, Key, Source, User


@transaction.atomic
def add_user(*, name: str, role: str, password: str) -> User:
    """Raises ValidationError for a bad or taken name, or a weak password."""
    user = User(username=name, role=role)
    validate_password(password, user)
    user.set_password(password)
    user.full_clean()
    user.save()
    Event.objects.create(kind=Event.Kind.USER_ADDED, details={"user": user.pk, "role": role})
    return user


@transaction.atomic
def add_source_key(name: str) -> str:
    """Creates the source if it is new."""
    Source(name=name).clean_fields()
    source, _ = Source.objects.get_or_create(name=name, kind=Source.Kind.PLATFORM)
    return add_key(source=source)


@transaction.atomic
def add_key(*, source: Source | None = None, user: User | None = None) -> str:
    # The key is random and long, so a fast digest is as safe as a slow one.
    secret = f"hakem_{secrets.token_urlsafe(32)}"
    key = Key.objects.create(digest=digest(secret), source=source, user=user)
    owner = {"key": key.pk, "source": key.source_id, "user": key.user_id}
    Event.objects.create(kind=Event.Kind.KEY_ADDED, details=owner)
    return secret


def find_key(secret: str) -> Key | None:
    keys = Key.objects.select_related("source", "user").exclude(user__is_active=False)
    return keys.filter(digest=digest(secret)).first()
