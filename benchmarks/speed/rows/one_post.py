"""From sending one post to an idle site until its prediction can be read."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from random import Random

from benchmarks.site import Client
from benchmarks.speed.bench import Bench, percentile_ms, seconds, wait_until_idle, wait_until_scored
from benchmarks.speed.lines import Line, figure, under
from benchmarks.speed.queues import SMALL, queue_of, scaled


def measure(bench: Bench) -> Iterator[Line]:
    random = Random(0)
    for stored in (SMALL, scaled(bench, 100_000)):
        site = queue_of(bench, stored)
        client, times = site.client(site.run("add_source", "benchmark")), []
        with site.up() as process, closing(client.connection):
            wait_until_idle(process)
            for number in range(stored, stored + bench.size(100)):
                # Uneven, so that posts do not keep step with the worker's polling.
                time.sleep(random.uniform(0.05, 0.15))
                times.append(seconds(partial(_score, client, f"new-{number}", bench.text(number))))
        work = f"One post, API to prediction, {stored:,} stored"
        yield figure(f"{work}, median", percentile_ms(times, 50), "ms")
        yield under(f"{work}, p95", percentile_ms(times, 95), "ms", 150)


def _score(client: Client, id: str, text: str) -> None:
    client.post("posts/", {"id": id, "text": text})
    wait_until_scored(client, id, poll=0.005, patience=60)
