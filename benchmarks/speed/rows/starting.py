"""From `hakem up` to the first scored post, and what the site then costs while it is idle."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from benchmarks.site import Site
from benchmarks.speed.bench import Bench, cpu_seconds, seconds, wait_until_idle, wait_until_scored
from benchmarks.speed.lines import Line, figure, under

IDLE_SECONDS = 30


def measure(bench: Bench) -> Iterator[Line]:
    # With its own cache, so that the first start converts the model.
    site = Site(bench.work / "sites" / "starting", HAKEM_CACHE_DIR="")
    shutil.rmtree(site.data, ignore_errors=True)
    start = time.perf_counter()
    key = site.run("add_source", "benchmark")
    with scoring(site, key, "first", bench.text(0)):
        yield figure("Empty folder to first scored post", time.perf_counter() - start, "s")
        start = time.perf_counter()
    with scoring(site, key, "again", bench.text(1)) as process:
        took = time.perf_counter() - start
        yield under("Restart to first scored post, with the stop", took, "s", 10)
        wait_until_idle(process)
        yield from idle([process, *process.children(recursive=True)], bench.size(IDLE_SECONDS))


@contextmanager
def scoring(site: Site, key: str, id: str, text: str) -> Iterator[psutil.Process]:
    """A site that has just scored this post."""
    with site.up() as process:
        client = site.client(key)
        client.post("posts/", {"id": id, "text": text})
        wait_until_scored(client, id, poll=0.05)
        client.connection.close()
        yield process


def idle(processes: list[psutil.Process], wait: float) -> Iterator[Line]:
    before = cpu_seconds(processes)
    waited = seconds(lambda: time.sleep(wait))
    yield figure("CPU when idle", 100 * (cpu_seconds(processes) - before) / waited, "% of a core")
    memory = [each.memory_full_info() for each in processes]
    pss, rss = (sum(getattr(each, name) for each in memory) / 1e6 for name in ("pss", "rss"))
    yield under(f"Memory when idle, summed PSS of {len(processes)} processes", pss, "MB", 1000)
    yield figure("The same as summed RSS, which counts a shared page in each process", rss, "MB")
