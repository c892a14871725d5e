"""A platform and its moderators. Like any good client, they retry until they get an answer."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import batched
from random import Random
from threading import Event
from typing import Any

import httpx2

from annotations.label import VERDICTS
from benchmarks.faults.ledger import Lease, Ledger, Ruled

RETRY_SECONDS = 0.5
REQUESTS_A_SHARE = 20


class Caller:
    def __init__(self, url: str, key: str, ledger: Ledger, is_over: Event) -> None:
        self.ledger, self.is_over = ledger, is_over
        self.client = httpx2.Client(
            base_url=f"{url}/api/v1/",
            headers={"Authorization": f"Bearer {key}"},
            timeout=60,
            trust_env=False,
            verify=False,  # it speaks plain HTTP, and each client would load every authority
        )

    def post(self, path: str, body: object, *, refusals: tuple[int, ...] = ()) -> Any:
        """The answer's JSON, or None if it has none."""
        start = time.monotonic()
        while not self.is_over.is_set():
            try:
                response = self.client.post(path, json=body)
            except httpx2.TransportError:
                self.ledger.retries.append("no answer")
            else:
                status = response.status_code
                says_when = "Retry-After" in response.headers
                if not (status == HTTPStatus.SERVICE_UNAVAILABLE and says_when):
                    self.ledger.waits.append(time.monotonic() - start)
                    if not response.is_success and status not in refusals:
                        self.ledger.surprises.append(f"{path}: {status} {response.text[:200]}")
                    return response.json() if response.is_success and response.content else None
                self.ledger.retries.append("503")
            time.sleep(RETRY_SECONDS)
        self.ledger.surprises.append(f"{path}: no answer by the end of the run")
        return None


def send(caller: Caller, posts: Mapping[str, str], seconds: float) -> None:
    """In lists, spread over the time."""
    start = time.monotonic()
    lists = list(batched(posts, len(posts) // REQUESTS_A_SHARE + 1, strict=False))
    for number, ids in enumerate(lists):
        time.sleep(max(0, start + seconds * number / len(lists) - time.monotonic()))
        for receipt in caller.post("posts/", [{"id": id, "text": posts[id]} for id in ids]) or ():
            caller.ledger.posts[receipt["id"]] = posts[receipt["id"]]


def moderate(caller: Caller, random: Random, shift_ends: Event) -> None:
    while not shift_ends.is_set():
        # A lease whose answer was lost still counts towards the few that a person may hold.
        review = caller.post("reviews/", {}, refusals=(HTTPStatus.CONFLICT,))
        given_at = datetime.now(UTC)
        time.sleep(random.uniform(0.5, 1.5))
        if not review:
            continue
        post, expires_at = review["post"]["id"], datetime.fromisoformat(review["expires_at"])
        caller.ledger.leases.append(Lease(post, given_at, expires_at))
        accepts = review["prediction"] and random.random() < 0.8
        label = review["prediction"] if accepts else {"verdict": random.choice(VERDICTS)}
        if decision := caller.post(f"reviews/{review['id']}/decision/", label):
            caller.ledger.decisions.append(Ruled(decision["id"], post, label["verdict"]))
