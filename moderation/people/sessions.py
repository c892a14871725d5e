"""A session ends a fixed time after signing in, so no request has to write to it."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import signals
from django.dispatch import receiver
from django.http import HttpRequest


@receiver(signals.user_logged_in)
def set_end(request: HttpRequest, **signal: Any) -> None:
    request.session.set_expiry(timedelta(seconds=settings.SESSION_COOKIE_AGE))
    request.session.clear_expired()
