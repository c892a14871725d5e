"""A real site, driven only through its command and its port."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psutil

from benchmarks.scratch import scratch_environment

HAKEM = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
HOST = "127.0.0.1"
IDLE_SECONDS = 1  # gunicorn closes a connection after 2, even as a request arrives


def free_port() -> int:
    with socket.create_server((HOST, 0)) as free:
        return int(free.getsockname()[1])


class Site:
    def __init__(self, data: Path, **settings: str) -> None:
        self.data, self.port = data, free_port()
        self.url = f"http://{HOST}:{self.port}"
        self.env = scratch_environment(data, **settings)

    def run(self, *arguments: object, stdin: str = "") -> str:
        command = [*HAKEM, *map(str, arguments)]
        return subprocess.check_output(command, input=stdin, env=self.env, text=True).strip()

    @contextmanager
    def up(self) -> Iterator[psutil.Process]:
        command = [*HAKEM, "up", f"--port={self.port}"]
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE) as process:
            try:
                if not (process.stdout and process.stdout.readline()):
                    sys.exit("The site did not start.")
                yield psutil.Process(process.pid)
            finally:
                process.terminate()

    def client(self, key: str) -> Client:
        return Client(self.port, {"Authorization": f"Bearer {key}"}, "/api/v1/")


class Client:
    """One connection that is kept open. It is light, since it shares the server's cores."""

    def __init__(self, port: int, headers: dict[str, str], prefix: str = "") -> None:
        self.connection = HTTPConnection(HOST, port, timeout=600)
        self.headers, self.prefix = {"Content-Type": "application/json"} | headers, prefix
        self.used_at = 0.0

    def get(self, path: str) -> Any:
        return json.loads(self.send("GET", path) or "null")

    def post(self, path: str, body: object = None) -> Any:
        return json.loads(self.send("POST", path, json.dumps(body or {}).encode()) or "null")

    def send(self, method: str, path: str, body: bytes | None = None) -> bytes:
        if time.monotonic() > self.used_at + IDLE_SECONDS:
            self.connection.close()
        self.connection.request(method, self.prefix + path, body, self.headers)
        response = self.connection.getresponse()
        content, self.used_at = response.read(), time.monotonic()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path} gave {response.status}: {content[:300]!r}")
        return content
