"""Wake a worker at once, where it would otherwise wait for its next tick."""

import logging
import time

from celery import current_app
from kombu.exceptions import OperationalError
from kombu.pools import producers

log = logging.getLogger(__name__)

# A request waits on the wake-up, and a frozen Redis would otherwise hold it for good.
IMPATIENT = {"socket_timeout": 0.2, "socket_connect_timeout": 0.2, "max_retries": 0}
# For this long after a wake-up has failed, requests send none.
QUIET_SECONDS = 5

_quiet_until = 0.0


def is_broker_up() -> bool:
    try:
        with current_app.connection_for_write(transport_options=IMPATIENT) as broker:
            return bool(broker.default_channel)
    except OperationalError, OSError:
        return False


def wake_scorer() -> None:
    wake("score")


def wake(task: str) -> None:
    """By its name in `moderation.tasks`, which imports the code that calls this."""
    global _quiet_until
    if time.monotonic() < _quiet_until:
        return
    broker = current_app.connection_for_write(transport_options=IMPATIENT)
    try:
        with producers[broker].acquire(block=True) as producer:
            current_app.send_task(f"moderation.tasks.{task}", producer=producer, ignore_result=True)
    except (OperationalError, OSError) as error:
        _quiet_until = time.monotonic() + QUIET_SECONDS
        log.warning("The broker cannot be reached, so work waits for the next sweep: %s", error)
