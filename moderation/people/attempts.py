"""Slow down guessing, with django-axes.

Failures count against a name at one address, so that a stranger locks out nobody elsewhere.
"""

from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any
from urllib.parse import urlsplit

from axes.handlers.database import AxesDatabaseHandler
from axes.handlers.proxy import AxesProxyHandler
from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

# An office shares one address, so it may fail as often as this many people.
NAMES_PER_ADDRESS = 10
# Counted as if they were usernames, which cannot hold a space.
DEAD_LINK, RESET_MAIL = "dead link", "reset mail"


class Handler(AxesDatabaseHandler):
    def get_failures(self, request: HttpRequest, credentials: Any = None) -> int:
        """Also stops one address from trying a password on name after name."""
        lately = AccessAttempt.objects.filter(
            ip_address=client_address(request),
            attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME,
        )
        in_all = lately.aggregate(n=Sum("failures_since_start", default=0))["n"]
        return int(max(super().get_failures(request, credentials), in_all // NAMES_PER_ADDRESS))


def may_try(request: HttpRequest, name: str) -> bool:
    return bool(AxesProxyHandler.is_allowed(request, {"username": name}))


def count_attempt(request: HttpRequest, name: str) -> None:
    AxesProxyHandler.user_login_failed(__name__, {"username": name}, request)


def client_address(request: HttpRequest) -> str | None:
    """Each proxy adds its caller to X-Forwarded-For. Whatever is before those may be forged."""
    peer = request.META.get("REMOTE_ADDR", "")
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), peer]
    for hop in hops[-1 - settings.PROXIES :]:
        with suppress(ValueError):
            address = ip_address(_without_port(hop.strip()))
            if not isinstance(address, IPv6Address):
                return str(address)
            # One subscriber has a whole /64.
            return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False)[0])
    return None


def _without_port(hop: str) -> str:
    """Some proxies write `1.2.3.4:5555` or `[2001:db8::1]:5555`."""
    is_bare_ipv6 = hop.count(":") > 1 and "[" not in hop
    return hop if is_bare_ipv6 else urlsplit(f"//{hop}").hostname or ""


def hidden_name(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """People type their passwords there by mistake."""
    name = (credentials or {}).get("username", "")
    return salted_hmac("attempts", name, algorithm="sha256").hexdigest()
