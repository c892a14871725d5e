import os
import signal
import socket
import time
from argparse import ArgumentParser
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from hakem.celery import app
from hakem.preloading import preload
from hakem.processes import STOP_SIGNALS, Children, Job
from hakem.roles import BACKGROUND, ROLES, serve
from moderation.management.base import SiteCommand
from moderation.people.first_admin import setup_path

HOST = "127.0.0.1"
# Each holds five connections to the database, and PostgreSQL allows 100 by default.
MOST_WEB_WORKERS = 8


class Command(SiteCommand):
    help = "Migrate, then run the web server, the workers and beat until stopped."
    is_stopping = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--only",
            nargs="+",
            choices=ROLES,
            default=ROLES,
            metavar="ROLE",
            help=f"run only these of: {', '.join(ROLES)}",
        )
        parser.add_argument(
            "--web-workers",
            type=int,
            default=min(max(2, os.process_cpu_count() or 1), MOST_WEB_WORKERS),
            metavar="N",
            help=f"by default one for each core, from 2 to {MOST_WEB_WORKERS}",
        )

    def handle(
        self, *args: Any, port: int, only: list[str], web_workers: int, **options: Any
    ) -> None:
        jobs = {role: job for role, job in BACKGROUND.items() if role in only}
        if has_web := "web" in only:
            check_web(port, web_workers)
            jobs = {"web": Job(partial(serve, f"{HOST}:{port}", web_workers))} | jobs
            preload()
        # Django's checks have been run, and each worker would run them again.
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        app.loader.import_default_modules()
        setup = setup_path()
        connections.close_all()
        for number in STOP_SIGNALS:
            signal.signal(number, self.stop)

        with Children(jobs) as children:
            while has_web and not self.is_stopping and not is_answering(port):
                children.tend()
                time.sleep(0.05)
            if not self.is_stopping:
                self.announce(f"http://{HOST}:{port}" if has_web else None, setup, list(jobs))
            while not self.is_stopping:
                children.tend()
                time.sleep(0.25)

    def stop(self, *signal: Any) -> None:
        self.is_stopping = True

    def announce(self, address: str | None, setup: str | None, roles: list[str]) -> None:
        what = f"at {address}/" if address else ", ".join(roles)
        self.stdout.write(f"Hakem is running {what} with its data in {settings.DATA_DIR}")
        if address and setup:
            self.stdout.write(f"Create the first admin with this one-time link: {address}{setup}")
        self.stdout.flush()


def check_web(port: int, workers: int) -> None:
    if workers < 1:
        raise CommandError("--web-workers must be at least 1.")
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Port {port} cannot be used ({error}). Try --port.") from error


def is_answering(port: int) -> bool:
    with suppress(OSError), closing(HTTPConnection(HOST, port, timeout=1)) as connection:
        connection.request("GET", "/healthz", headers={"Connection": "close"})
        return connection.getresponse().status == 200
    return False
