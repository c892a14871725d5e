import time

from celery import shared_task
from celery.worker import state

from moderation.datasets.places import note_places
from moderation.exports.files import delete_unclaimed
from moderation.exports.worker import build_waiting
from moderation.figures.keeping import keep_tallies
from moderation.find.text_index import index_some
from moderation.imports.background import import_some
from moderation.imports.uploads import discard_abandoned
from moderation.language_model.work import ask_once
from moderation.pacing import work_off
from moderation.privacy.retention import erase_old
from moderation.privacy.scrubbing import scrub
from moderation.scoring.rescoring import rescore_some
from moderation.scoring.work import score_waiting
from moderation.training.doubts import doubt_some
from moderation.training.leases import train_waiting
from moderation.triage.alerts import send_alerts
from moderation.triage.chores import catch_up
from moderation.triage.closing import close_old
from moderation.webhooks.delivering import deliver_to
from moderation.webhooks.leases import endpoints_with_work
from moderation.webhooks.pruning import prune_deliveries
from moderation.webhooks.publishing import publish_due

# As long as the scoring tick, so that the next one is already waiting.
SPARE_SECONDS = 10


@shared_task
def score() -> None:
    score_waiting(_is_stopping)
    # One small batch at a time, so that new posts keep coming first.
    deadline = time.monotonic() + SPARE_SECONDS
    while not _is_stopping() and (rescore_some() or doubt_some()):
        score_waiting(_is_stopping)
        if time.monotonic() > deadline:
            return


def _is_stopping() -> bool:
    """A batch that was cut short would wait out its lease, and then be scored post by post."""
    return state.should_stop is not None


@shared_task
def train() -> None:
    train_waiting()


@shared_task
def follow_levers() -> None:
    catch_up()


@shared_task
def watch_backlog() -> None:
    work_off(close_old)
    send_alerts()
    scrub(is_in_background=True)


@shared_task
def count_ahead() -> None:
    keep_tallies()
    note_places()


@shared_task
def index_texts() -> None:
    work_off(index_some, seconds=2)


@shared_task
def apply_retention() -> None:
    work_off(erase_old)
    work_off(prune_deliveries)


@shared_task
def publish_events() -> None:
    work_off(publish_due)
    for endpoint in endpoints_with_work():
        deliver_events.delay(endpoint)


@shared_task
def deliver_events(endpoint: int) -> None:
    deliver_to(endpoint)


@shared_task
def ask_language_model() -> None:
    work_off(ask_once)


@shared_task
def build_exports() -> None:
    build_waiting()


@shared_task
def import_files() -> None:
    import_some()


@shared_task
def sweep_files() -> None:
    discard_abandoned()
    delete_unclaimed()
