"""POST /api/v1/score/ for one tweet at a time."""

from collections.abc import Iterator
from functools import partial

from benchmarks.speed.bench import Bench, percentile_ms, seconds, wait_until_idle
from benchmarks.speed.lines import Line, figure, under

TWEET_CHARACTERS = 280


def measure(bench: Bench) -> Iterator[Line]:
    tweets = [row.text for row in bench.posts if len(row.text) <= TWEET_CHARACTERS]
    site = bench.new_site("instant")
    client = site.client(site.run("add_source", "benchmark"))
    with site.up() as process:
        wait_until_idle(process)
        times = [
            seconds(partial(client.post, "score/", {"text": tweet}))
            for tweet in tweets[: bench.size(1000)]
        ]
    yield figure("Instant score of a tweet, median", percentile_ms(times, 50), "ms")
    yield under("Instant score of a tweet, p95", percentile_ms(times, 95), "ms", 25)
