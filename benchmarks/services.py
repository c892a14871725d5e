"""A private PostgreSQL and Redis on free loopback ports, gone afterwards.

`python -m benchmarks.services COMMAND…` runs a command whose tests use them.
"""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import psycopg
import redis
from psycopg import sql

from benchmarks.site import HOST, free_port

START_SECONDS = 60


class Service(ABC):
    """Starts on entering. It can be stopped and started again, with its port and its files."""

    url: str
    stop_signal: signal.Signals

    def __init__(self) -> None:
        self.port, self.password = free_port(), secrets.token_hex(16)
        self.account: dict[str, Any] = {}

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(TemporaryDirectory(prefix="hakem-service-")))
            self.prepare()
            self.start()
            stack.callback(self.stop)
            self.cleanup = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self.cleanup.close()

    def start(self) -> None:
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdout=output, stderr=output, **self.account
            )
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(psycopg.OperationalError, redis.ConnectionError):
                return self.ping()
            time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"{type(self).__name__} did not start:\n{log.read_text()}")

    def stop(self) -> None:
        """As in a crash: nothing more is written."""
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    @abstractmethod
    def prepare(self) -> None: ...

    @abstractmethod
    def command(self) -> list[str]: ...

    @abstractmethod
    def ping(self) -> None: ...


class Postgres(Service):
    # Its "immediate shutdown", which also ends its children. The next start replays the log.
    stop_signal = signal.SIGQUIT

    def __init__(self, **settings: str) -> None:
        super().__init__()
        self.settings = {"max_connections": "200"} | settings
        self.url = f"postgres://hakem:{self.password}@{HOST}:{self.port}/postgres"

    def prepare(self) -> None:
        password = self.folder / "password"
        password.write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            owner = pwd.getpwnam("postgres")
            self.account = {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
            for path in (self.folder, password):
                os.chown(path, owner.pw_uid, owner.pw_gid)
        options = "-D data -U hakem -A scram-sha-256 --pwfile=password --locale=C.UTF-8 --no-sync"
        subprocess.run(
            [program("initdb"), *options.split()],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            check=True,
            **self.account,
        )

    def command(self) -> list[str]:
        own = {"listen_addresses": HOST, "port": self.port, "unix_socket_directories": ""}
        options = [f"--{name}={value}" for name, value in (own | self.settings).items()]
        return [program("postgres"), "-D", "data", *options]

    def ping(self) -> None:
        psycopg.connect(self.url).close()


class Redis(Service):
    stop_signal = signal.SIGKILL

    def __init__(self) -> None:
        super().__init__()
        self.url = f"redis://:{self.password}@{HOST}:{self.port}/0"

    def prepare(self) -> None:
        settings = f'bind {HOST}\nport {self.port}\nrequirepass {self.password}\nsave ""\n'
        (self.folder / "redis.conf").write_text(settings)

    def command(self) -> list[str]:
        return [program("redis-server"), "redis.conf"]

    def ping(self) -> None:
        with redis.from_url(self.url) as client:
            client.ping()

    def flush(self) -> None:
        with redis.from_url(self.url) as client:
            client.flushall()


def new_database(url: str) -> str:
    """The URL of a new, empty database on the same server."""
    name = f"hakem_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
    return f"{url.rpartition('/')[0]}/{name}"


def program(name: str) -> str:
    """Debian keeps PostgreSQL's programs off the path, in a folder for each version."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    if found := shutil.which(name, path=os.pathsep.join([*debian, *os.get_exec_path()])):
        return found
    raise RuntimeError(f"{name} is not installed. Debian has it in postgresql or redis-server.")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Postgres(fsync="off") as postgres, Redis() as broker:
        urls = {"HAKEM_TEST_DATABASE_URL": postgres.url, "HAKEM_TEST_REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
