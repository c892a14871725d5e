import os
import signal
import socket
import time
from argparse import ArgumentParser
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, connections

from hakem.celery import app
from hakem.preloading import preload
from hakem.processes import STOP_SIGNALS, Children, Job
from hakem.roles import BACKGROUND, ROLES, serve
from moderation.management.base import SiteCommand
from moderation.management.peers import join_peers
from moderation.people.first_admin import setup_path

type Address = IPv4Address | IPv6Address

LOOPBACK = ("127.0.0.1", "::1")
# Each holds five connections to the database, and PostgreSQL allows 100 by default.
MOST_WEB_WORKERS = 8


class Command(SiteCommand):
    help = "Migrate, then run the web server, the workers and beat until stopped."
    is_stopping = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host",
            type=ip_address,
            default=LOOPBACK[0],
            help="the IP address to listen on. Any beyond loopback needs HAKEM_URL",
        )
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

    def execute(self, *args: Any, **options: Any) -> Any:
        """A start that is refused has migrated nothing."""
        if set(options["only"]) != set(ROLES):
            check_services()
        if "web" in options["only"]:
            check_web(options["host"], options["port"], options["web_workers"])
        return super().execute(*args, **options)

    def meet_peers(self) -> None:
        # A machine that vanishes in a transaction would otherwise keep its locks for hours.
        connection.settings_dict["OPTIONS"].setdefault(
            "options", "-c idle_in_transaction_session_timeout=30s"
        )
        self.presence = join_peers()

    def handle(
        self, *args: Any, host: Address, port: int, only: list[str], web_workers: int, **rest: Any
    ) -> None:
        address = f"[{host}]:{port}" if host.version == 6 else f"{host}:{port}"
        jobs = {role: job for role, job in BACKGROUND.items() if role in only}
        if has_web := "web" in only:
            jobs = {"web": Job(partial(serve, address, web_workers))} | jobs
            preload()
        # Django's checks have been run, and each worker would run them again.
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        app.loader.import_default_modules()
        news = greeting(address if has_web else None, list(jobs))
        connections.close_all()
        for number in STOP_SIGNALS:
            signal.signal(number, self.stop)

        with Children(jobs) as children:
            while has_web and not self.is_stopping and not is_answering(address):
                children.tend()
                time.sleep(0.05)
            if not self.is_stopping:
                self.stdout.write(news)
                self.stdout.flush()
            while not self.is_stopping:
                children.tend()
                time.sleep(0.25)

    def stop(self, *signal: Any) -> None:
        self.is_stopping = True


def greeting(address: str | None, roles: list[str]) -> str:
    data = f"with its data in {settings.DATA_DIR}"
    if not address:
        return f"Hakem is running {', '.join(roles)} {data}"
    url = settings.SITE_URL or f"http://{address}"
    news = f"Hakem is running at {url}/ {data}"
    if setup := setup_path():
        news += f"\nCreate the first admin with this one-time link: {url}{setup}"
    return news


def check_services() -> None:
    """With neither, the roles meet in the data folder."""
    if (connection.vendor == "postgresql") == settings.CELERY_BROKER_URL.startswith("filesystem"):
        raise CommandError(
            "--only needs both DATABASE_URL and REDIS_URL, or else neither and one data folder. "
            "SQLite and the folder broker do not reach another machine."
        )


def check_web(host: Address, port: int, workers: int) -> None:
    if workers < 1:
        raise CommandError("--web-workers must be at least 1.")
    if str(host) not in LOOPBACK and not settings.SITE_URL:
        raise CommandError(
            f"To listen on {host}, set HAKEM_URL to the address that people will open, "
            "such as https://hakem.example.org."
        )
    family = socket.AF_INET6 if host.version == 6 else socket.AF_INET
    try:
        socket.create_server((str(host), port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Port {port} of {host} cannot be used ({error}). Try --port or --host."
        ) from error


def is_answering(address: str) -> bool:
    with suppress(OSError, HTTPException), closing(HTTPConnection(address, timeout=1)) as server:
        server.request("GET", "/healthz", headers={"Connection": "close"})
        return server.getresponse().status == 200
    return False
