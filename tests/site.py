"""A real site in an empty folder, driven only through its command and its port."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path
from urllib.request import Request, urlopen

import psycopg

from benchmarks.services import new_database
from benchmarks.site import free_port

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
COMMAND = [os.environ["HAKEM_UNDER_TEST"]] if "HAKEM_UNDER_TEST" in os.environ else MANAGE
# So that no site takes another's wake-ups. The tests' own process has number 0.
REDIS_DATABASES = cycle(range(1, 16))


def wait_for(find, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return found


def children(process):
    ids = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return {int(pid): Path(f"/proc/{pid}/cmdline").read_text() for pid in ids}


class Site:
    def __init__(self, folder, **settings):
        """On the same servers as the tests, if they have any, unless `settings` name others."""
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        own = {"HAKEM_DATA_DIR": str(folder / "data"), "HAKEM_UNDO_SECONDS": "0"}
        if url := os.environ["DATABASE_URL"]:
            own["DATABASE_URL"] = new_database(url)
        if url := os.environ["REDIS_URL"]:
            own["REDIS_URL"] = f"{url.rpartition('/')[0]}/{next(REDIS_DATABASES)}"
        env = os.environ | own | settings
        self.options = {"cwd": folder, "env": env, "text": True}

    def run(self, *arguments, stdin="", check=True):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, **self.options
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def start(self, *arguments):
        """`hakem up`, without waiting for it."""
        self.output = self.folder / "up.log"
        with self.output.open("w") as output:
            self.process = subprocess.Popen(
                [*COMMAND, "up", f"--port={self.port}", *arguments], stdout=output, **self.options
            )

    def greeting(self):
        wait_for(lambda: self.output.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, "it did not start"
        return self.output.read_text()

    def __enter__(self):
        self.key = self.run("add_source", "forum").stdout.strip()
        self.sql("UPDATE moderation_controls SET blind_percent = 0, audit_percent = 0")
        self.start("--web-workers=2")
        try:
            self.setup_link = re.search(r"http\S+/setup/\S+", self.greeting())[0]
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(20)

    def api(self, path, body=None, key=None):
        headers = {"Authorization": f"Bearer {key or self.key}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(f"{self.url}/api/v1/{path}", data, headers), timeout=30) as response:
            return json.load(response)

    def score(self, post_id, text, **fields):
        self.api("posts/", {"id": post_id, "text": text, **fields})
        return wait_for(lambda: self.api(f"posts/{post_id}/")["prediction"])

    def sql(self, statement):
        if url := self.options["env"]["DATABASE_URL"]:
            with psycopg.connect(url) as database:
                rows = database.execute(statement)
                return rows.fetchall() if rows.description else []
        with (
            closing(
                sqlite3.connect(self.folder / "data" / "hakem.sqlite3", timeout=30)
            ) as database,
            database,
        ):
            return database.execute(statement).fetchall()
