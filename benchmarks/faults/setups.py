"""The two ways to run a site, and the faults that each can be dealt."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random
from threading import Timer

import psutil

from benchmarks.services import Postgres, Redis, Service
from benchmarks.site import HAKEM, HOST, Site

ROLES = ("web", "scoring", "training", "chores", "files", "webhooks", "beat")
OUTAGE_SECONDS = 3
PAUSE_SECONDS = 50  # longer than a scoring lease
RESTART_SECONDS = 30

Faults = dict[str, Callable[[], None]]


class Machine:
    """One `hakem up`."""

    def __init__(self, site: Site, roles: Sequence[str]) -> None:
        self.site, self.roles = site, roles

    def start(self) -> None:
        here = Path(__file__).parent
        path = os.pathsep.join(map(str, (here / "poisoned", here.parents[1])))
        with (self.site.data.parent / "site.log").open("a") as log:
            self.process = psutil.Popen(
                [*HAKEM, "up", f"--port={self.site.port}", "--only", *self.roles],
                env=self.site.env | {"PYTHONPATH": path},
                stdout=subprocess.PIPE,
                stderr=log,
            )

    def await_start(self) -> None:
        if not self.process.stdout.readline():
            raise RuntimeError(f"hakem up did not start {', '.join(self.roles)}.")

    def family(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def kill(self) -> None:
        send_signal(signal.SIGKILL, *self.family())
        self.process.communicate()

    def running(self, role: str) -> list[psutil.Process]:
        """By their titles, each before its own children."""
        found = []
        for each in self.family():
            with suppress(psutil.NoSuchProcess):
                title = " ".join(each.cmdline()).strip().rstrip("]")
                if title.endswith(f"hakem {role}") and each.status() != psutil.STATUS_STOPPED:
                    found.append(each)
        return found


class Setup:
    def __init__(self, folder: Path, seed: int, *layout: Sequence[str], **settings: str) -> None:
        self.site = Site(folder / "data", HAKEM_WEBHOOK_NETWORKS=HOST, **settings)
        self.machines = [Machine(self.site, roles) for roles in layout]
        self.random = Random(seed)
        self.faults: Faults = {"kill a whole machine": self.cut_power}
        for role in ("web", "scoring", "webhooks", "chores", "beat"):
            self.faults[f"kill {role}"] = partial(self.strike, role, signal.SIGKILL)
        # Nothing here thaws them: the site must notice.
        for role in ("web", "scoring", "webhooks"):
            self.faults[f"freeze {role}"] = partial(self.strike, role, signal.SIGSTOP)

    @contextmanager
    def running(self) -> Iterator[None]:
        with ExitStack() as stack:
            for machine in self.machines:
                machine.start()
                stack.callback(machine.kill)
            for machine in self.machines:
                machine.await_start()
            yield

    def missing_roles(self) -> list[str]:
        return [role for each in self.machines for role in each.roles if not each.running(role)]

    def strike(self, role: str, number: signal.Signals) -> None:
        deadline = time.monotonic() + RESTART_SECONDS
        while not (found := [own for each in self.machines if (own := each.running(role))]):
            if time.monotonic() > deadline + PAUSE_SECONDS:
                raise RuntimeError(f"The role {role} was not restarted.")
            time.sleep(0.2)
        # All of the web server dies with its first process, but requests wait on its last.
        send_signal(number, self.random.choice(found)[0 if number == signal.SIGKILL else -1])

    def cut_power(self) -> None:
        machine = self.random.choice(self.machines)
        machine.kill()
        machine.start()
        machine.await_start()


@contextmanager
def on_sqlite(folder: Path, seed: int) -> Iterator[Setup]:
    def empty_broker() -> None:
        for message in (setup.site.data / "broker").glob("*.msg"):
            message.unlink(missing_ok=True)

    setup = Setup(folder, seed, ROLES)
    setup.faults["empty the broker's folder"] = empty_broker
    yield setup


@contextmanager
def on_postgresql(folder: Path, seed: int) -> Iterator[Setup]:
    others = [role for role in ROLES if role not in ("web", "scoring")]
    with Postgres() as postgres, Redis() as redis:
        urls = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        setup = Setup(folder, seed, ["web"], others, ["scoring"], ["scoring"], **urls)
        setup.faults |= {
            "restart PostgreSQL": partial(restart, postgres),
            "restart Redis": partial(restart, redis),
            "flush Redis": redis.flush,
            "freeze Redis": partial(freeze, redis),
            "pause a scoring machine": partial(pause, setup.machines[-1]),
        }
        yield setup


SETUPS = {"sqlite": on_sqlite, "postgresql": on_postgresql}


def restart(service: Service) -> None:
    service.stop()
    time.sleep(OUTAGE_SECONDS)
    service.start()


def freeze(service: Service) -> None:
    service.process.send_signal(signal.SIGSTOP)
    time.sleep(OUTAGE_SECONDS)
    service.process.send_signal(signal.SIGCONT)


def pause(machine: Machine) -> None:
    """Its watchdog stops too, so its worker wakes with whatever lease and locks it had."""
    family = machine.family()
    send_signal(signal.SIGSTOP, *family)
    thaw = Timer(PAUSE_SECONDS, send_signal, (signal.SIGCONT, *reversed(family)))
    thaw.daemon = True
    thaw.start()


def send_signal(number: signal.Signals, *processes: psutil.Process) -> None:
    for each in processes:
        with suppress(psutil.NoSuchProcess):
            each.send_signal(number)
