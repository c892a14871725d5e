"""One request to an OpenAI-compatible `/chat/completions` endpoint."""

import asyncio
import json
import ssl
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import Any

import httpx2

# For the whole exchange. A limit on each read would let a server drip bytes for ever.
DEADLINE_SECONDS = 60
MOST_BYTES = 2**20
PATH = "/chat/completions"
# Uncompressed, so that the limit on a reply's size also holds for what it unpacks to.
HEADERS = {"Content-Type": "application/json", "Accept-Encoding": "identity", "User-Agent": "Hakem"}

Message = dict[str, str]


@dataclass(frozen=True)
class Endpoint:
    url: str  # such as http://127.0.0.1:11434/v1
    model: str
    key: str = field(default="", repr=False)
    seconds: float = DEADLINE_SECONDS


class Fault(StrEnum):
    UNREACHABLE = "unreachable"
    TIMEOUT = "timeout"
    REDIRECTED = "redirected"
    KEY = "key"
    NOT_FOUND = "not_found"
    STATUS = "status"
    TOO_LARGE = "too_large"
    BROKEN = "broken"
    CUT_SHORT = "cut_short"
    UNUSABLE = "unusable"


_MESSAGES = {
    Fault.UNREACHABLE: "The language model cannot be reached. Check its address and certificate",
    Fault.TIMEOUT: "The language model did not finish its reply in time",
    Fault.REDIRECTED: "The language model's address redirects. Give the final one",
    Fault.KEY: "The language model's key was not accepted",
    Fault.NOT_FOUND: "The language model's server knows no such path or model",
    Fault.STATUS: "The language model's server answered with an error",
    Fault.TOO_LARGE: "The language model's reply is over 1 MiB",
    Fault.BROKEN: "The language model's reply is not a chat completion",
    Fault.CUT_SHORT: "The language model ran out of tokens before it finished",
    Fault.UNUSABLE: "The language model declined, or did not answer in the form asked for",
}
_BY_STATUS = {401: Fault.KEY, 403: Fault.KEY, 404: Fault.NOT_FOUND}


class LanguageModelError(Exception):
    """It never quotes the request or the reply, since either may hold the key or a post."""

    def __init__(self, fault: Fault, status: int | None = None) -> None:
        super().__init__(fault, status)
        self.fault, self.status = fault, status

    @property
    def is_outage(self) -> bool:
        """The server is down or busy, whatever was asked of it."""
        return self.fault == Fault.UNREACHABLE or self.status in (429, 502, 503)

    def __str__(self) -> str:
        return _MESSAGES[self.fault] + (f" (HTTP {self.status})." if self.status else ".")


def complete(endpoint: Endpoint, messages: Sequence[Message], *, temperature: float) -> str:
    """What the model wrote. Raises LanguageModelError."""
    if not is_sendable(endpoint.key):
        raise LanguageModelError(Fault.KEY)
    # Unlike asyncio.run, this does not wait past the deadline for a name lookup's thread.
    with closing(asyncio.new_event_loop()) as loop:
        outcome = loop.run_until_complete(_exchange(endpoint, messages, temperature))
        loop.run_until_complete(loop.shutdown_asyncgens())
    # Raised out here, so that no traceback leads back to the client's own error and its request.
    if isinstance(outcome, Fault):
        raise LanguageModelError(outcome)
    status, body = outcome
    if status != 200:
        fault = Fault.REDIRECTED if status // 100 == 3 else _BY_STATUS.get(status, Fault.STATUS)
        raise LanguageModelError(fault, status)
    if isinstance(content := _content(body), Fault):
        raise LanguageModelError(content)
    return content


def is_sendable(key: str) -> bool:
    return all("!" <= character <= "~" for character in key)


async def _exchange(
    endpoint: Endpoint, messages: Sequence[Message], temperature: float
) -> tuple[int, bytes] | Fault:
    request = {"model": endpoint.model, "messages": list(messages), "stream": False}
    headers = HEADERS | ({"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {})
    try:
        url = httpx2.URL(endpoint.url)
        url = url.copy_with(path=url.path.rstrip("/").removesuffix(PATH) + PATH)
        # A proxy from the environment, or a redirect, would take posts where nobody sent them.
        client = httpx2.AsyncClient(
            headers=headers, verify=_tls(), timeout=None, trust_env=False, follow_redirects=False
        )
        async with asyncio.timeout(endpoint.seconds), client:
            status, body = await _post(client, url, request | {"temperature": temperature})
            # Some reasoning models take only their own temperature.
            if status == 400 and b"temperature" in body:
                status, body = await _post(client, url, request)
    except TimeoutError:
        return Fault.TIMEOUT
    except httpx2.ConnectError, httpx2.InvalidURL, httpx2.UnsupportedProtocol:
        return Fault.UNREACHABLE
    except httpx2.HTTPError, OSError, ValueError:
        return Fault.BROKEN
    return Fault.TOO_LARGE if len(body) > MOST_BYTES else (status, body)


async def _post(
    client: httpx2.AsyncClient, url: httpx2.URL, request: dict[str, Any]
) -> tuple[int, bytes]:
    body = bytearray()
    async with client.stream("POST", url, content=json.dumps(request)) as response:
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > MOST_BYTES:
                break
    return response.status_code, bytes(body)


def _content(body: bytes) -> str | Fault:
    try:
        choice = json.loads(body)["choices"][0]
        content, ending = choice["message"].get("content"), choice.get("finish_reason")
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part["type"] == "text")
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        return Fault.BROKEN
    if ending == "length":
        return Fault.CUT_SHORT
    return content if isinstance(content, str) else Fault.UNUSABLE


@cache
def _tls() -> ssl.SSLContext:
    """The system's authorities, or those of SSL_CERT_FILE."""
    return httpx2.create_ssl_context()
