"""The rates that size a large site, with PostgreSQL and Redis on the same cores as Hakem."""

from collections.abc import Iterator
from statistics import median

import psycopg

from benchmarks.services import Postgres, Redis
from benchmarks.speed.bench import Bench
from benchmarks.speed.bulk import in_bulk
from benchmarks.speed.lines import Line, figure
from benchmarks.speed.population import PASSWORD
from benchmarks.speed.rows.deciding import deciding_times


def measure(bench: Bench) -> Iterator[Line]:
    texts = [bench.text(number) for number in range(max(200, bench.size(5000)))]
    with Postgres() as database, Redis() as broker:
        site = bench.new_site("postgresql", DATABASE_URL=database.url, REDIS_URL=broker.url)
        site.run("add_user", "one", "--role=moderator", "--password-stdin", stdin=PASSWORD)
        client, empty = site.client(site.run("add_token", "one")), _bytes(database)
        with site.up() as process:
            rates = in_bulk(site, process, texts)
            grown, times = _bytes(database) - empty, deciding_times(client)
    work = f"On PostgreSQL, {len(texts):,} posts"
    yield figure(f"{work}: taken in through the API", rates.acknowledged, "posts/s")
    yield figure(f"{work}: API to stored prediction", rates.scored, "posts/s")
    yield figure(f"{work}: decide and fetch next, median", 1000 * median(times), "ms")
    yield figure(f"{work}: disk for each scored post", grown / len(texts) / 1000, "KB")


def _bytes(database: Postgres) -> int:
    with psycopg.connect(database.url) as connection:
        [(size,)] = connection.execute("SELECT pg_database_size(current_database())")
    return int(size)
