import logging

from celery import shared_task
from kombu.exceptions import OperationalError

from moderation.scoring.work import score_waiting

log = logging.getLogger(__name__)


@shared_task
def score() -> None:
    score_waiting()


def wake_scorer() -> None:
    try:
        score.delay()
    except (OperationalError, OSError) as error:
        log.warning("The broker cannot be reached, so scoring waits for the next sweep: %s", error)
