"""What each of a site's processes runs."""

import logging
import os
import signal
import sys
from functools import partial
from typing import Any

from celery import beat, signals
from celery.worker import WorkController, state
from django.db import close_old_connections, connection
from gunicorn.app.wsgiapp import WSGIApplication

from hakem.celery import app
from hakem.outage_logs import OnceAMinute
from hakem.processes import Job, die_with_parent
from hakem.pulse import Pulse
from hakem.ticks import Scheduler

WEB_THREADS = 4


def serve(address: str, workers: int, pulse: Pulse) -> None:
    os.register_at_fork(after_in_child=die_with_parent)
    sys.argv = [
        *("gunicorn", "hakem.wsgi", "--config=python:hakem.web", "--name=hakem web", "--preload"),
        *(f"--bind={address}", f"--workers={workers}", f"--threads={WEB_THREADS}"),
        *("--log-level=warning", "--no-control-socket"),
    ]
    WSGIApplication().run()


def work(queue: str, pulse: Pulse, *, threads: int = 1, poll_seconds: float = 0.25) -> None:
    def before_task(**signal: Any) -> None:
        pulse.beat()
        connection.execute_wrappers[:] = [pulse.around_query]
        close_old_connections()

    def stop(*signal: Any) -> None:
        if not pulse.last:
            os._exit(0)
        # The exit status, once the task in hand is done.
        state.should_stop = 0  # type: ignore[assignment]

    signals.task_prerun.connect(before_task, weak=False)
    signals.task_postrun.connect(pulse.rest, weak=False)
    signal.signal(signal.SIGTERM, stop)
    logging.getLogger("celery.app.trace").addFilter(OnceAMinute())
    if "polling_interval" in app.conf.broker_transport_options:
        app.conf.broker_transport_options["polling_interval"] = poll_seconds
    WorkController(
        app=app,
        queues=[queue],
        # CUDA does not survive a fork, so a worker is a single process.
        pool_cls="solo" if threads == 1 else "threads",
        concurrency=threads,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


def tick(pulse: Pulse) -> None:
    beat.Service(app, scheduler_cls=Scheduler).start()


def _worker(queue: str, patience: float, **options: Any) -> dict[str, Job]:
    return {queue: Job(partial(work, queue, **options), patience)}


# Each patience is above the longest that one query, or one call with its own deadline, may take.
BACKGROUND = {
    **_worker("scoring", 120, poll_seconds=0.02),
    **_worker("training", 120),
    **_worker("chores", 600),
    **_worker("files", 1200),
    # These threads only wait, each for one receiver or for the language model.
    **_worker("webhooks", 1200, threads=32, poll_seconds=0.1),
    "beat": Job(tick),
}
ROLES = ("web", *BACKGROUND)
