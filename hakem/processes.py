"""Fork a few children, keep them running, and take them down together."""

import ctypes
import gc
import logging
import math
import os
import signal
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing import get_context
from typing import NamedTuple, Self

from setproctitle import setproctitle

from hakem import watchdog
from hakem.pulse import Pulse

log = logging.getLogger(__name__)

RESTART_SECONDS = 2
STOP_SECONDS = 8
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
PR_SET_PDEATHSIG = 1


class Job(NamedTuple):
    run: Callable[[Pulse], None]
    patience: float = math.inf  # how many seconds one of its tasks may give no sign of life


class Child:
    def __init__(self, name: str, job: Job) -> None:
        pulse = Pulse()
        self.process = get_context("fork").Process(
            target=_run, args=(name, job, pulse, os.getpid()), name=name
        )
        self.process.start()
        self.started_at = time.monotonic()
        self.watchdog = watchdog.Watchdog(name, self.process.pid or 0, pulse, job.patience)

    def end(self) -> None:
        """With whatever it started: gunicorn's workers would keep the port."""
        self.process.kill()
        with suppress(ProcessLookupError):
            os.killpg(self.watchdog.process.pid, signal.SIGKILL)
        self.process.join()
        self.process.close()


class Children:
    """They share what this process has imported. It must have no thread and no open database."""

    def __init__(self, jobs: Mapping[str, Job]) -> None:
        self.jobs = jobs
        self.running: dict[str, Child] = {}
        self.looked_at = time.monotonic()

    def __enter__(self) -> Self:
        # A child's collector would otherwise write to every shared object, and so copy its page.
        gc.freeze()
        self.running = {name: Child(name, job) for name, job in self.jobs.items()}
        return self

    def tend(self) -> None:
        now = time.monotonic()
        if now >= self.looked_at + watchdog.LOOK_SECONDS:
            self.looked_at = now
            for child in self.running.values():
                if child.process.is_alive():
                    child.watchdog.look()
        for name, child in self.running.items():
            if not child.process.is_alive() and now > child.started_at + RESTART_SECONDS:
                log.warning("Restarting %s, which ended with %s.", name, child.process.exitcode)
                child.end()
                self.running[name] = Child(name, self.jobs[name])

    def __exit__(self, *error: object) -> None:
        for child in self.running.values():
            child.process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in self.running.values():
            child.process.join(max(0, deadline - time.monotonic()))
            child.end()


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _run(name: str, job: Job, pulse: Pulse, parent: int) -> None:
    # In a session of its own, so that Ctrl-C reaches only the parent, which stops it cleanly.
    os.setsid()
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    die_with_parent()
    if os.getppid() == parent:
        setproctitle(f"hakem {name}")
        job.run(pulse)
