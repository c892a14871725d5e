"""Every page but the review desk, and the API's lists, on a small site and a large one."""

import html
import re
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from urllib.parse import urlencode

from benchmarks.site import Client
from benchmarks.speed.bench import Bench, percentile_ms, seconds, wait_until_idle
from benchmarks.speed.lines import Line, figure, under
from benchmarks.speed.population import ADMIN, MODERATORS, SOURCES, SUPERVISOR, populated, signed_in

VIEWS = 10
LIMIT_MS = 300
SOURCE = "a source"

OF_MODERATORS = "queues/ feedback/ wellbeing/ account/"
OF_SUPERVISORS = "queues/ watch/ automation/ posts/reversals/ gold/ doubts/"
OF_ADMINS = """figures/ queues/ queues/new/ queues/1/ queues/rules/new/ queues/rules/1/
automation/thresholds/ imports/ datasets/ datasets/new/ datasets/exports/ synthetic/ models/
privacy/ people/ people/3/ sources/ webhooks/ language-model/ taxonomy/ taxonomy/groups/kurds/
checks/"""
POST_FILTERS = """state=waiting state=by_person state=by_rule state=unreviewed action=remove
language=ar language=other source=2 hours=1 ruling=1 by=author&q=author7-0 by=id&q=post7-0
by=thread&q=thread7-0 by=link&q=https://example.com/ state=waiting&action=hide"""
DECISION_FILTERS = """person=1 person=3 queue=2 category=threat outcome=hate made=appealed made=bulk
made=automatic audit=none audit=overturned person=3&outcome=hate&audit=overturned"""
LOG_FILTERS = "kind=post.decided kind=post.held user=1 user=3 kind=post.decided&user=1"
TOPICS = ("volume", "prevalence", "people", "agreement", "model")

FURTHER = re.compile(r'hx-get="(\?[^"]*before=\d+)"')

Pages = list[tuple[str, str]]  # who asks, and for what


def pages(bench: Bench, posts: int) -> dict[str, Pages]:
    today = date.today()
    week = f"first_day={today - timedelta(60)}&last_day={today - timedelta(53)}"
    quarter, deep = f"first_day={today - timedelta(90)}", f"before={posts // 10}"
    real = [row.text for row in bench.posts[:12]]
    words = [max(text.split(), key=len) for text in real[3:]]
    texts = [urlencode({"q": q}) for q in (*real[:3], *words, "bir", "the", "من", "qq", "zqxjkvw")]
    searches = [
        *(f"posts/?{each}" for each in ("", deep, *POST_FILTERS.split(), *texts)),
        *(f"decisions/?{each}" for each in ("", deep, week, *DECISION_FILTERS.split(), *texts)),
    ]
    scopes = ("", quarter, f"{quarter}&queue=1&language=tr")
    logs = [f"log/?{each}" for each in ("", deep, week, *LOG_FILTERS.split())]
    return {
        "Search": [(SUPERVISOR, path) for path in searches],
        "Dashboard": [
            *((SUPERVISOR, f"dashboard/{topic}/?{scope}") for topic in TOPICS for scope in scopes),
            (SUPERVISOR, f"dashboard/people/people.csv?{quarter}"),
        ],
        "Other pages": [
            *((MODERATORS[0], path) for path in OF_MODERATORS.split()),
            *((SUPERVISOR, path) for path in (*OF_SUPERVISORS.split(), f"posts/{posts // 2}/")),
            *((ADMIN, path) for path in ("", *OF_ADMINS.split(), *logs)),
            *((SOURCE, f"events/?cursor={cursor}") for cursor in (0, posts // 10)),
        ],
    }


def measure(bench: Bench) -> Iterator[Line]:
    for posts in (1000, bench.size(1_000_000)):
        site = populated(bench, posts)
        clients = {SOURCE: site.client(site.run("add_source", SOURCES[0]))}
        with site.up() as process:
            for name in (ADMIN, SUPERVISOR, MODERATORS[0]):
                clients[name] = signed_in(site, name)
                clients[name].prefix = "/"
            wait_until_idle(process)
            for group, own in pages(bench, posts).items():
                yield from _time(f"{group}, {posts:,} posts", own, clients)
            walk = seconds(partial(_to_the_end, clients[SUPERVISOR], "decisions/", "?made=bulk"))
        yield figure(f"A filter that matches nothing, through all {posts:,} decisions", walk, "s")


def _time(group: str, own: Pages, clients: dict[str, Client]) -> Iterator[Line]:
    """Round by round, so that each page has the others between its views."""
    times: dict[tuple[str, str], list[float]] = {page: [] for page in own}
    for _ in range(VIEWS):
        for who, path in times:
            times[who, path].append(seconds(partial(clients[who].send, "GET", path)))
    first = {page: 1000 * views[0] for page, views in times.items()}
    p95 = {page: percentile_ms(views[1:], 95) for page, views in times.items()}
    for page in times:
        print(f"first {first[page]:5.0f} ms, p95 {p95[page]:5.0f} ms", *page, file=sys.stderr)
    for name, found in (("p95", p95), ("first view", first)):
        slowest = max(found, key=found.__getitem__)
        work = f"{group}: {name} of the slowest, `/{slowest[1].rstrip('?')[:60]}`"
        yield under(work, found[slowest], "ms", LIMIT_MS)


def _to_the_end(client: Client, path: str, query: str) -> None:
    """As the page does, which asks for the next stretch while it has found nothing."""
    while further := FURTHER.search(client.send("GET", path + query).decode()):
        query = html.unescape(further[1])
