"""Send a site many posts, and wait until it has scored them."""

import time
from collections.abc import Sequence
from contextlib import closing
from itertools import batched
from typing import NamedTuple

import psutil

from benchmarks.site import Client, Site
from benchmarks.speed.bench import wait_until_idle, wait_until_scored

REQUEST_POSTS = 1000


class Rates(NamedTuple):
    acknowledged: float
    scored: float


def in_bulk(site: Site, process: psutil.Process, texts: Sequence[str]) -> Rates:
    client = site.client(site.run("add_source", "benchmark"))
    with closing(client.connection):
        _send(client, [{"id": "first", "text": "warm up"}])
        wait_until_idle(process)
        return _send(client, [{"id": str(id), "text": text} for id, text in enumerate(texts)])


def _send(client: Client, posts: Sequence[dict[str, str]]) -> Rates:
    start = time.perf_counter()
    for request in batched(posts, REQUEST_POSTS, strict=False):
        client.post("posts/", request)
    sending = time.perf_counter() - start
    # The oldest are scored first.
    wait_until_scored(client, posts[-1]["id"], poll=0.25, patience=300 + len(posts))
    return Rates(len(posts) / sending, len(posts) / (time.perf_counter() - start))
