"""How long does POST /api/v1/score/ take for a tweet? Takes files of posts.

Starts `hakem up` on a scratch folder, and sends each text once, on a new connection.
"""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import mean, quantiles
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

from annotations.rows import read_rows

REQUESTS = 1000
TWEET_CHARACTERS = 280
HAKEM = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


@contextmanager
def scratch_site() -> Iterator[tuple[str, str]]:
    """Its address, and a source's key."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with TemporaryDirectory() as folder:
        env = os.environ | {"HAKEM_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        key = subprocess.check_output([*HAKEM, "add_source", "benchmark"], env=env, text=True)
        command = [*HAKEM, "up", f"--port={port}"]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as site:
            try:
                if not (site.stdout and site.stdout.readline()):
                    sys.exit("The site did not start.")
                yield f"http://127.0.0.1:{port}", key.strip()
            finally:
                site.terminate()


def milliseconds(address: str, key: str, text: str) -> float:
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    request = Request(f"{address}/api/v1/score/", json.dumps({"text": text}).encode(), headers)
    start = time.perf_counter()
    with urlopen(request) as response:
        response.read()
    return (time.perf_counter() - start) * 1000


if __name__ == "__main__":
    texts = {row.text for path in sys.argv[1:] for row in read_rows(Path(path))}
    fitting = sorted(text for text in texts if len(text) <= TWEET_CHARACTERS)
    if len(fitting) < REQUESTS:
        sys.exit(f"Give files with at least {REQUESTS:,} posts of a tweet's length.")
    tweets = Random(0).sample(fitting, REQUESTS)
    with scratch_site() as (url, secret):
        print(f"The first request after the start: {milliseconds(url, secret, tweets[0]):.0f} ms")
        time.sleep(15)  # until the workers have started too, and the site is idle
        times = [milliseconds(url, secret, tweet) for tweet in tweets]
    cuts = quantiles(times, n=100)
    print(f"{REQUESTS:,} tweets, of {mean(map(len, tweets)):.0f} characters on average")
    print(f"p50 {cuts[49]:.1f} ms, p95 {cuts[94]:.1f} ms, p99 {cuts[98]:.1f} ms")
