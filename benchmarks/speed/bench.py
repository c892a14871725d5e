"""What each row of the table is given."""

import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import quantiles

import psutil

from annotations.rows import Row
from benchmarks.site import Client, Site


@dataclass(frozen=True)
class Bench:
    posts: Sequence[Row]  # real ones, shuffled, and no two alike
    work: Path  # keeps peers and large sites between runs
    scale: float = 1

    def size(self, full: int) -> int:
        return max(2, round(full * self.scale))

    def text(self, number: int) -> str:
        """As many different texts as are asked for."""
        lap, place = divmod(number, len(self.posts))
        return self.posts[place].text + (f" {lap}" if lap else "")

    def new_site(self, name: str, **settings: str) -> Site:
        shutil.rmtree(self.work / "sites" / name, ignore_errors=True)
        return self.site(name, **settings)

    def site(self, name: str, **settings: str) -> Site:
        cache = str(self.work / "cache")
        return Site(self.work / "sites" / name, HAKEM_CACHE_DIR=cache, **settings)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def percentile_ms(times: Sequence[float], percent: int) -> float:
    return 1000 * quantiles(times, n=100, method="inclusive")[percent - 1]


def wait_until_scored(client: Client, post: str, poll: float, patience: float = 300) -> None:
    deadline = time.monotonic() + patience
    while not client.get(f"posts/{post}/")["prediction"]:
        if time.monotonic() > deadline:
            raise TimeoutError("The post was not scored.")
        time.sleep(poll)


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in processes)


def wait_until_idle(site: psutil.Process, patience: float = 60) -> None:
    """Workers go on starting after the first page is served."""
    deadline, before = time.monotonic() + patience, float("-inf")
    while time.monotonic() < deadline:
        used = cpu_seconds(site.children(recursive=True))
        if used - before < 0.1:
            return
        before = used
        time.sleep(1)
