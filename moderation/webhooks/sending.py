"""The requests themselves. Only a reply's head is read, so no body can be too long or be kept."""

import asyncio
import socket
import ssl
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

import httpx2
from django.db.models import TextChoices
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from django.utils.translation import gettext_lazy as _

from moderation.webhooks.addresses import RefusedAddressError, permitted_addresses

# For the whole exchange. A limit on each read would let a receiver drip bytes for ever.
DEADLINE_SECONDS = 15
CONNECT_SECONDS = 5
# So that one wrong Retry-After cannot shelve a decision.
LONGEST_WAIT_SECONDS = 3600
HEADERS = {"Content-Type": "application/json", "User-Agent": "Hakem"}


class Fault(TextChoices):
    UNRESOLVED = "unresolved", _("Host name not found")
    PRIVATE = "private", _("Address not allowed")
    UNREACHABLE = "unreachable", _("Could not connect")
    TLS = "tls", _("Certificate or TLS error")
    TIMEOUT = "timeout", _("No answer in time")
    BROKEN = "broken", _("Broken reply")


@dataclass(frozen=True)
class Message:
    headers: dict[str, str]
    body: bytes


@dataclass(frozen=True)
class Attempt:
    status: int | None = None
    fault: str = ""
    milliseconds: int = 0
    retry_after: int = 0  # seconds
    at: str = field(default_factory=lambda: timezone.now().isoformat())

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


def host_of(url: str) -> str:
    """As the client reads it. Raises httpx2.InvalidURL."""
    return httpx2.URL(url).raw_host.decode()


def send(url: str, messages: Sequence[Message]) -> list[Attempt]:
    """All at once, each over its own connection."""
    try:
        addresses = permitted_addresses(host_of(url))
    except socket.gaierror:
        return [Attempt(fault=Fault.UNRESOLVED)] * len(messages)
    except RefusedAddressError:
        return [Attempt(fault=Fault.PRIVATE)] * len(messages)
    return asyncio.run(_send_all(httpx2.URL(url), addresses, messages))


@cache
def tls_context() -> ssl.SSLContext:
    """The system's authorities, or those of SSL_CERT_FILE."""
    return httpx2.create_ssl_context()


async def _send_all(
    url: httpx2.URL, addresses: Sequence[str], messages: Sequence[Message]
) -> list[Attempt]:
    # A proxy from the environment, or a redirect, would lead past the check on the address.
    async with httpx2.AsyncClient(
        headers=HEADERS | {"Host": url.netloc.decode()},
        verify=tls_context(),
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        trust_env=False,
        follow_redirects=False,
    ) as client:
        return await asyncio.gather(*(_attempt(client, url, addresses, each) for each in messages))


async def _attempt(
    client: httpx2.AsyncClient, url: httpx2.URL, addresses: Sequence[str], message: Message
) -> Attempt:
    started, status, fault, wait = time.monotonic(), None, "", 0
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            reply = await _post_to_any(client, url, addresses, message)
        status, wait = reply.status_code, _seconds_in(reply.headers.get("Retry-After", ""))
    except TimeoutError:
        fault = Fault.TIMEOUT
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        fault = Fault.TLS if _is_from_tls(error) else Fault.UNREACHABLE
    except httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError:
        fault = Fault.BROKEN
    return Attempt(status, fault, round((time.monotonic() - started) * 1000), wait)


def _seconds_in(retry_after: str) -> int:
    """It is a number of seconds, or a date."""
    if retry_after.isdecimal():
        seconds = float(retry_after)
    else:
        seconds = (parse_http_date_safe(retry_after) or 0) - time.time()
    return round(min(max(seconds, 0), LONGEST_WAIT_SECONDS))


async def _post_to_any(
    client: httpx2.AsyncClient, url: httpx2.URL, addresses: Sequence[str], message: Message
) -> httpx2.Response:
    for address in addresses[:-1]:
        with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
            return await _post(client, url, address, message)
    return await _post(client, url, addresses[-1], message)


async def _post(
    client: httpx2.AsyncClient, url: httpx2.URL, address: str, message: Message
) -> httpx2.Response:
    async with client.stream(
        "POST",
        url.copy_with(host=address),
        headers=message.headers,
        content=message.body,
        extensions={"sni_hostname": url.raw_host.decode()},  # the certificate is the name's
    ) as response:
        return response


def _is_from_tls(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    return error is not None
