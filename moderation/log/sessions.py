"""Log who signs in and out. Django does that in several views, and tells of it by signals."""

from typing import Any

from django.contrib.auth import signals
from django.dispatch import receiver
from django.http import HttpRequest

from moderation.models import Event, User


@receiver(signals.user_logged_in)
def signed_in(user: User, **signal: Any) -> None:
    Event.objects.create(kind=Event.Kind.SIGNED_IN, user=user)


@receiver(signals.user_logged_out)
def signed_out(user: User | None, **signal: Any) -> None:
    if user:
        Event.objects.create(kind=Event.Kind.SIGNED_OUT, user=user)


@receiver(signals.user_login_failed)
def refused(credentials: dict[str, str], request: HttpRequest, **signal: Any) -> None:
    # The log is for good, and whoever is locked out could fill it at no cost.
    if getattr(request, "axes_locked_out", False):
        return
    # An unknown name is not kept, since people type their passwords there.
    if user := User.objects.filter(username=credentials.get("username", "")).first():
        Event.objects.create(kind=Event.Kind.SIGN_IN_FAILED, user=user)
