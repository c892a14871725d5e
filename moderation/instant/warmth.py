"""Load each model as it goes live, so that it is not left to a request."""

import logging
import time
from threading import Event

from django.db import connection
from django.db.models import Max

from annotations.language import LANGUAGES
from inference.models import Deployment
from moderation.instant.judging import judge
from moderation.instant.live import keep_live

log = logging.getLogger(__name__)

POLL_SECONDS = 1
RETRY_SECONDS = 60


def keep_warm(tried: Event) -> None:
    """Runs for as long as the process does."""
    warmed = None
    while True:
        pause = POLL_SECONDS
        try:
            warmed = warm_up(warmed)
        except Exception:
            log.exception("The model for instant scores could not be loaded.")
            connection.close()
            pause = RETRY_SECONDS
        tried.set()
        time.sleep(pause)


def warm_up(warmed: int | None) -> int | None:
    """Takes and returns the newest deployment whose models are loaded."""
    newest: int | None = Deployment.objects.aggregate(newest=Max("id"))["newest"]
    if newest != warmed:
        keep_live()
        judge(["warm up"] * len(LANGUAGES), list(LANGUAGES))
    return newest
