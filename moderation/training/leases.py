"""Hold a run while a process of its own works on it.

That process takes torch's memory with it when it ends, and can be stopped at any moment.
"""

import multiprocessing
import shutil
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation.models import Run
from moderation.training import process
from moderation.training.runs import ended

LEASE = timedelta(seconds=30)
POLL_SECONDS, EXIT_SECONDS = 1, 5
MOST_ATTEMPTS = 3
CRASHED = "It stopped three times without getting further. The machine may be out of memory."


def train_waiting() -> None:
    if run := lease_run():
        supervise(run)


def lease_run() -> Run | None:
    """The run that waits, or whose worker died."""
    due = Run.objects.filter(is_active=True, leased_until__lte=timezone.now())
    # Asked every few seconds, so it takes the write lock only when there is work.
    if not due.exists():
        return None
    with transaction.atomic():
        due.filter(attempts__gte=MOST_ATTEMPTS).update(**ended(Run.State.FAILED, CRASHED))
        if run := due.select_for_update(skip_locked=True).first():
            run.state, run.token, run.attempts = Run.State.PREPARING, uuid4(), run.attempts + 1
            run.leased_until, run.seconds_left = timezone.now() + LEASE, None
            run.save()
    clear_workshop()
    return run


def supervise(run: Run, show: Callable[[Run], None] = lambda run: None) -> None:
    """Returns when the run has ended, or when another worker has taken it over."""
    leased: Run | None = run
    try:
        while leased and leased.pk == run.pk:
            _attempt(leased, show)
            leased = lease_run() if held(leased).update(leased_until=timezone.now()) else None
    finally:
        clear_workshop()


def held(run: Run) -> QuerySet[Run]:
    return Run.objects.filter(pk=run.pk, token=run.token)


def workshop(run: Run) -> Path:
    return _workshops() / str(run.pk)


def clear_workshop() -> None:
    # Listed first, so that a run which starts meanwhile keeps its files.
    folders = set(_workshops().glob("*"))
    for folder in folders - set(map(workshop, Run.objects.filter(is_active=True))):
        shutil.rmtree(folder, ignore_errors=True)


def _attempt(run: Run, show: Callable[[Run], None]) -> None:
    child = multiprocessing.get_context("spawn").Process(
        target=process.main, args=(run.pk, run.token)
    )
    child.start()
    try:
        while child.is_alive() and (current := held(run).defer("curve").first()):
            if current.leased_until < timezone.now() + LEASE * 0.8:
                held(run).update(leased_until=timezone.now() + LEASE)
            show(current)
            child.join(POLL_SECONDS)
        child.join(EXIT_SECONDS)
    finally:
        child.kill()
        child.join()


def _workshops() -> Path:
    return Path(settings.DATA_DIR) / "unfinished-models"
