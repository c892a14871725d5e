"""Sites whose waiting posts a row may use up."""

import shutil

from benchmarks.site import Site
from benchmarks.speed.bench import Bench
from benchmarks.speed.population import populated

SMALL = 1000
MOST_COPIED = 100_000


def scaled(bench: Bench, posts: int) -> int:
    """A smaller site would have too few posts waiting."""
    return max(SMALL, bench.size(posts))


def queue_of(bench: Bench, posts: int) -> Site:
    """A scratch copy, unless the site is so large that a run makes no mark on it."""
    kept = populated(bench, posts)
    if posts > MOST_COPIED:
        return kept
    copy = bench.new_site("queue")
    shutil.copytree(kept.data, copy.data)
    return copy
