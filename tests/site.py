"""A real site in an empty folder, driven only through its command and its port."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from urllib.request import Request, urlopen

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
COMMAND = [os.environ["HAKEM_UNDER_TEST"]] if "HAKEM_UNDER_TEST" in os.environ else MANAGE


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
    def __init__(self, folder):
        self.folder = folder
        self.options = {
            "cwd": folder,
            "env": os.environ | {"HAKEM_DATA_DIR": str(folder / "data"), "HAKEM_UNDO_SECONDS": "0"},
            "text": True,
        }

    def run(self, *arguments, stdin="", check=True):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, **self.options
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def __enter__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.key = self.run("add_source", "forum").stdout.strip()
        self.sql("UPDATE moderation_controls SET blind_percent = 0, audit_percent = 0")
        log = self.folder / "up.log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [*COMMAND, "up", "--port", str(self.port)], stdout=output, **self.options
            )
        try:
            self.setup_link = wait_for(lambda: re.search(r"http\S+/setup/\S+", log.read_text()))[0]
        except AssertionError:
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
        with (
            closing(
                sqlite3.connect(self.folder / "data" / "hakem.sqlite3", timeout=30)
            ) as database,
            database,
        ):
            return database.execute(statement).fetchall()
