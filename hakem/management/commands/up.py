import signal
import socket
import sys
from argparse import ArgumentParser
from contextlib import suppress
from http.client import HTTPConnection
from threading import Event
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from hakem.processes import Children
from moderation.management.base import SiteCommand
from moderation.people.first_admin import setup_path
from moderation.tasks import wake_scorer

HOST = "127.0.0.1"


class Command(SiteCommand):
    help = "Migrate, then run the web server, the workers and beat until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        try:
            socket.create_server((HOST, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Port {port} cannot be used ({error}). Try --port.") from error
        stop = Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        setup = setup_path()
        connections.close_all()
        wake_scorer()

        announced = False
        with Children(commands(port)) as children:
            while not stop.wait(0.2):
                children.restart_dead()
                if not announced and (announced := is_answering(port)):
                    self.announce(f"http://{HOST}:{port}", setup)

    def announce(self, address: str, setup: str | None) -> None:
        self.stdout.write(f"Hakem is running at {address}/ with its data in {settings.DATA_DIR}")
        if setup:
            self.stdout.write(f"Create the first admin with this one-time link: {address}{setup}")
        self.stdout.flush()


def commands(port: int) -> dict[str, list[str]]:
    # -P keeps a folder named like one of our packages, in the working directory, off the path.
    python = [sys.executable, "-P", "-m"]
    celery = [*python, "celery", "--quiet", "--app=hakem"]
    gunicorn = f"gunicorn hakem.wsgi --bind={HOST}:{port} --workers=2 --threads=4 --preload"
    gunicorn += " --config=python:hakem.web"
    # CUDA does not survive a fork, so the worker is a single process.
    worker = "worker --pool=solo --without-mingle --without-gossip --without-heartbeat"
    # These threads only wait, each for one receiver or for the language model.
    threads = worker.replace("solo", "threads --concurrency=32")
    return {
        "web server": [*python, *gunicorn.split(), "--log-level=warning", "--no-control-socket"],
        "scoring worker": [*celery, *worker.split(), "--queues=scoring"],
        "chores worker": [*celery, *worker.split(), "--queues=chores"],
        "files worker": [*celery, *worker.split(), "--queues=files"],
        "training worker": [*celery, *worker.split(), "--queues=training"],
        "webhooks worker": [*celery, *threads.split(), "--queues=webhooks"],
        "scheduler": [*celery, "beat"],
    }


def is_answering(port: int) -> bool:
    with suppress(OSError):
        connection = HTTPConnection(HOST, port, timeout=1)
        connection.request("GET", "/healthz", headers={"Connection": "close"})
        return connection.getresponse().status == 200
    return False
