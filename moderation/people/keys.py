"""API keys, of sources and of people."""

import secrets
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotations.database.prepared import prepared
from annotations.digests import digest
from moderation.intake.sources import open_platform
from moderation.models import Event, Key, Source, User

OVERLAP = timedelta(hours=24)


@transaction.atomic
def add_source_key(name: str, *, by: User | None = None) -> str:
    """Creates the source if it is new."""
    return add_key(source=open_platform(name), by=by)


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
def rotate_key(key: Key, *, overlap: timedelta = OVERLAP, by: User | None = None) -> str:
    """A successor. The old key works through the overlap, but never longer than it would have.

    Raises Key.DoesNotExist if the key has ended, so that no revocation can be outrun.
    """
    key = live_keys().select_for_update(no_key=True).get(pk=key.pk)
    ends = timezone.now() + overlap
    key.expires_at = min(ends, key.expires_at or ends)
    key.save(update_fields=["expires_at"])
    details = {"key": key.pk, "until": key.expires_at.isoformat(timespec="seconds")}
    Event.objects.create(kind=Event.Kind.KEY_ROTATED, user=by, details=details)
    return add_key(source=key.source, user=key.user, by=by)


@transaction.atomic
def revoke_key(key: Key, *, by: User | None = None) -> None:
    if live_keys().filter(pk=key.pk).update(revoked_at=timezone.now()):
        Event.objects.create(kind=Event.Kind.KEY_REVOKED, user=by, details={"key": key.pk})


def live_keys() -> QuerySet[Key]:
    return _live_at(timezone.now()).order_by("id")


def find_key(secret: str) -> Key | None:
    keys = _keys_with(digest(secret), timezone.now())
    return next((key for key in keys if key.user is None or key.user.is_active), None)


def _live_at(now: datetime) -> QuerySet[Key]:
    return Key.objects.filter(Q(expires_at=None) | Q(expires_at__gt=now), revoked_at=None)


@prepared
def _keys_with(digest: str, now: datetime) -> QuerySet[Key]:
    return _live_at(now).filter(digest=digest).select_related("source", "user__wellbeing")
