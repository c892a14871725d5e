"""Posts coming in: one at a time, in lists and from a file. A site that is up also scores them."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import batched

from benchmarks.speed.bench import Bench, seconds, wait_until_idle
from benchmarks.speed.lines import Line, beside
from benchmarks.speed.peers.label_studio import AT_ONCE, PROJECT, seeded
from benchmarks.speed.queues import SMALL, queue_of, scaled

Post = dict[str, str]
WARM_UP = 10


def measure(bench: Bench) -> Iterator[Line]:
    for stored, target in ((SMALL, None), (scaled(bench, 100_000), 5)):
        posts = _posts(bench, range(stored, stored + WARM_UP + bench.size(1000)))
        rates = _our_singles(bench, stored, posts), _peer_singles(bench, stored, posts)
        yield beside(f"Single posts through the API, {stored:,} stored", *rates, "posts/s", target)
    for count, target in ((2 * SMALL, None), (bench.size(50_000), 6)):
        posts = _posts(bench, range(count))
        tagged = [
            post | {"language": bench.posts[number % len(bench.posts)].language or "en"}
            for number, post in enumerate(posts)
        ]
        peer = _peer_lists(bench, posts)
        for way, send in {"the API": _our_lists, "`import_posts`": _our_file}.items():
            for language, own in {"detected": posts, "given": tagged}.items():
                work = f"{count:,} posts through {way}, language {language}"
                yield beside(work, send(bench, own), peer, "posts/s", target)


def _posts(bench: Bench, numbers: range) -> list[Post]:
    return [{"id": f"new-{number}", "text": bench.text(number)} for number in numbers]


def _one_by_one(send: Callable[[Post], object], posts: Sequence[Post]) -> float:
    times = [seconds(partial(send, post)) for post in posts][WARM_UP:]
    return len(times) / sum(times)


def _in_lists(send: Callable[[Sequence[Post]], object], posts: Sequence[Post]) -> float:
    lists = batched(posts, AT_ONCE, strict=False)
    return len(posts) / sum(seconds(partial(send, each)) for each in lists)


def _our_singles(bench: Bench, stored: int, posts: Sequence[Post]) -> float:
    site = queue_of(bench, stored)
    client = site.client(site.run("add_source", "benchmark"))
    with site.up() as process, closing(client.connection):
        wait_until_idle(process)
        return _one_by_one(partial(client.post, "posts/"), posts)


def _peer_singles(bench: Bench, stored: int, posts: Sequence[Post]) -> float:
    peer = seeded(bench, stored)
    path = f"projects/{PROJECT}/tasks/"
    with peer.up():
        return _one_by_one(lambda post: peer.client.post(path, {"data": post}), posts)


def _our_lists(bench: Bench, posts: Sequence[Post]) -> float:
    site = bench.new_site("intake")
    client = site.client(site.run("add_source", "benchmark"))
    with site.up() as process, closing(client.connection):
        wait_until_idle(process)
        return _in_lists(partial(client.post, "posts/"), posts)


def _our_file(bench: Bench, posts: Sequence[Post]) -> float:
    """With the command's start."""
    site = bench.new_site("intake")
    site.run("migrate")
    file = site.data / "posts.jsonl"
    file.write_text("".join(json.dumps(post) + "\n" for post in posts))
    return len(posts) / seconds(lambda: site.run("import_posts", file))


def _peer_lists(bench: Bench, posts: Sequence[Post]) -> float:
    peer = seeded(bench, 0)
    path = f"projects/{PROJECT}/import"
    with peer.up():
        return _in_lists(lambda some: peer.client.post(path, [{"data": p} for p in some]), posts)
