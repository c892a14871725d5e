"""Labels in from a file, and out again with redaction and pseudonyms."""

import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from annotations.formats.catalogue import FORMATS
from benchmarks.site import HAKEM, Site
from benchmarks.speed.bench import Bench, seconds, wait_until_idle
from benchmarks.speed.lines import Line, beside, figure, under
from benchmarks.speed.peers.label_studio import PROJECT, fill, seeded
from benchmarks.speed.population import ADMIN, PASSWORD, populated, signed_in
from benchmarks.speed.queues import SMALL, scaled

POLL_SECONDS, PATIENCE_SECONDS = 0.02, 600


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


def measure(bench: Bench) -> Iterator[Line]:
    for count, target in ((SMALL, None), (scaled(bench, 10_000), 10)):
        site = bench.new_site("labels")
        took = _import(bench, site, count), _peer_import(bench, count)
        yield beside(f"Import of {count:,} labels", *took, "s")
        command, peer = _export(site), _peer_export(bench, count)
        work = f"Export of {count:,} labels"
        yield beside(f"{work}, page", _through_page(site), peer.seconds, "s", target)
        yield beside(f"{work}, command with its start", command.seconds, peer.seconds, "s", target)
    yield beside(f"{work}, peak memory", command.peak_mb, peer.peak_mb, "MB")
    yield figure("Freezing them", _run(site, "freeze_dataset", "set").seconds, "s")
    for format in FORMATS:
        cost = _export(site, "--dataset=set", f"--format={format}")
        yield figure(f"The frozen dataset as `{format}`", cost.seconds, "s")

    posts = scaled(bench, 1_000_000)
    largest = _export(populated(bench, posts))
    work = f"Export of the labels of {posts:,} posts"
    yield figure(work, largest.seconds, "s")
    yield under(f"{work}, peak memory", largest.peak_mb, "MB", round(1.25 * command.peak_mb))


def _import(bench: Bench, site: Site, count: int) -> float:
    site.run("add_user", ADMIN, "--role=admin", "--password-stdin", stdin=PASSWORD)
    path = site.data / "labels.jsonl"
    with path.open("w") as file:
        for number in range(count):
            row = bench.posts[number % len(bench.posts)]
            post = {"id": number, "text": bench.text(number), "language": row.language}
            print(json.dumps(post | row.label.to_json()), file=file)
    return _run(site, "import_labels", str(path)).seconds


def _export(site: Site, *flags: str) -> Cost:
    with TemporaryDirectory(dir=site.data) as folder:
        return _run(site, "export_dataset", f"--out={folder}/labels", *flags)


def _through_page(site: Site) -> float:
    """From the form to the end of the download."""
    with site.up() as process:
        wait_until_idle(process)
        client = signed_in(site, ADMIN)
        headers = client.headers | {"Content-Type": "application/x-www-form-urlencoded"}
        form = Request(f"{site.url}/datasets/", b"format=jsonl&redact=on&pseudonyms=on", headers)
        start = time.perf_counter()
        build_opener(ProxyHandler({})).open(form).close()
        link = re.compile(rb'href="([^"]+/file/)"')
        while not (found := link.search(client.send("GET", "/datasets/exports/"))):
            if time.perf_counter() > start + PATIENCE_SECONDS:
                raise TimeoutError("The export was not built.")
            time.sleep(POLL_SECONDS)
        client.send("GET", found[1].decode())
        client.connection.close()
        return time.perf_counter() - start


def _peer_import(bench: Bench, count: int) -> float:
    peer = seeded(bench, 0)
    with peer.up():
        return seconds(partial(fill, peer.client, bench, count, annotated=True))


def _peer_export(bench: Bench, count: int) -> Cost:
    peer = seeded(bench, count, annotated=True)
    path = f"projects/{PROJECT}/export?exportType=JSON"
    with peer.up() as process:
        return _watch(process, partial(peer.client.send, "GET", path))


def _run(site: Site, *arguments: str) -> Cost:
    command = [*HAKEM, *arguments]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=site.env, stdout=quiet, stderr=quiet) as process:
        cost = _watch(psutil.Process(process.pid), process.wait)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return cost


def _watch(process: psutil.Process, work: Callable[[], object]) -> Cost:
    peak = 0
    with ThreadPoolExecutor() as pool:
        timed = pool.submit(seconds, work)
        while wait([timed], POLL_SECONDS).not_done:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
    return Cost(timed.result(), peak / 1e6)
