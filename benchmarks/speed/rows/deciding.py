"""Decide a post as the model labelled it, then fetch the next, through the API."""

from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

from benchmarks.site import Client
from benchmarks.speed.bench import Bench, percentile_ms, seconds, wait_until_idle
from benchmarks.speed.lines import Line, beside, figure, under
from benchmarks.speed.peers.label_studio import PROJECT, seeded
from benchmarks.speed.population import MODERATORS
from benchmarks.speed.queues import SMALL, queue_of, scaled

# The small site has about a hundred posts waiting.
WARM_UP, ROUNDS = 5, 75


def measure(bench: Bench) -> Iterator[Line]:
    large, largest = scaled(bench, 100_000), scaled(bench, 1_000_000)
    ours = {posts: _ours(bench, posts) for posts in (SMALL, large, largest)}
    work = "Decide and fetch next, {:,} posts, {}".format
    for posts, target in ((SMALL, None), (large, 15)):
        own, peer = (1000 * median(times) for times in (ours[posts], _peer(bench, posts)))
        yield beside(work(posts, "median"), own, peer, "ms", target)
    yield figure(work(largest, "median"), 1000 * median(ours[largest]), "ms")
    yield figure(work(largest, "p95"), percentile_ms(ours[largest], 95), "ms")
    growth = median(ours[largest]) / median(ours[SMALL])
    yield under(work(largest, f"over the time at {SMALL:,}"), growth, "×", 1.5)


def _ours(bench: Bench, posts: int) -> list[float]:
    site = queue_of(bench, posts)
    client = site.client(site.run("add_token", MODERATORS[0]))
    with site.up() as process:
        wait_until_idle(process)
        return deciding_times(client)


def deciding_times(client: Client) -> list[float]:
    def advance(review: Any) -> Any:
        label = review["prediction"] or {"verdict": "none"}
        client.post(f"reviews/{review['id']}/decision/", label)
        return client.post("reviews/")

    times, last = _rounds(advance, client.post("reviews/"))
    client.post(f"reviews/{last['id']}/release/")
    client.connection.close()
    return times


def _peer(bench: Bench, posts: int) -> list[float]:
    peer = seeded(bench, posts)
    client: Client = peer.client

    def advance(task: Any) -> Any:
        [prediction] = task["predictions"]
        answer = {"result": prediction["result"], "parent_prediction": prediction["id"]}
        client.post(f"tasks/{task['id']}/annotations/", answer)
        return client.get(f"projects/{PROJECT}/next/")

    with peer.up():
        return _rounds(advance, client.get(f"projects/{PROJECT}/next/"))[0]


def _rounds(advance: Callable[[Any], Any], first: Any) -> tuple[list[float], Any]:
    held = [first]
    times = [seconds(lambda: held.append(advance(held.pop()))) for _ in range(WARM_UP + ROUNDS)]
    return times[WARM_UP:], held[0]
