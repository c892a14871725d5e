"""Where a run's own process starts. Django is not yet set up when this is imported."""

import os
import signal
from multiprocessing import parent_process
from threading import Thread
from uuid import UUID

import django

NICENESS = 10


def main(run_id: int, token: UUID) -> None:
    # Ctrl-C is for the parent, which then stops this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    os.nice(NICENESS)
    # Otherwise torch's threads spin while one of them waits for a core that scoring has.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    django.setup()
    from moderation.models import Run
    from moderation.training.work import carry_out

    if run := Run.objects.filter(pk=run_id, token=token).first():
        carry_out(run)


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
