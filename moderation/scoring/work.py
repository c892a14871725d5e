"""Score what is waiting."""

import logging
from collections.abc import Callable, Mapping, Sequence

from django.db import transaction

from inference import decoding
from inference.loaded import scorers_for, unload
from inference.scorer import Scorer, score_by_language
from inference.versions import Serving, serving
from moderation.models import Revision
from moderation.outages import outage_behind
from moderation.scoring.leases import lease_batch, lock_still_leased, release
from moderation.scoring.storing import attach
from moderation.triage.controls import hold_controls

log = logging.getLogger(__name__)


def score_waiting(should_stop: Callable[[], bool] = lambda: False) -> None:
    while not should_stop():
        versions = serving()
        # Loaded first, so that a slow or failed load counts against no post's lease.
        scorers = scorers_for(versions)
        if not (batch := lease_batch()):
            return
        texts, languages = [each.text for each in batch], [each.language for each in batch]
        try:
            predictions = score_by_language(scorers, texts, languages)
        except Exception:
            log.exception(
                "Scoring failed for a batch of %s, from revision %s.", len(batch), batch[0].pk
            )
            # A fault of the model or the machine must not use up every waiting post's attempts.
            healthy = _works(scorers)
            release(batch, to_blame=healthy)
            if not healthy:
                unload()
                return
        else:
            _store(batch, predictions, versions)


def _store(
    batch: Sequence[Revision], predictions: Sequence[decoding.Prediction], versions: Serving
) -> None:
    try:
        store_predictions(batch, predictions, versions)
    except Exception as error:
        # A full disk may still take a lease, and would so use up every waiting post's attempts.
        if outage_behind(error):
            release(batch, to_blame=False)
        raise


def _works(scorers: Mapping[str, Scorer]) -> bool:
    try:
        return bool(score_by_language(scorers, ["hello"] * len(scorers), list(scorers)))
    except Exception:
        return False


@transaction.atomic
def store_predictions(
    batch: Sequence[Revision], predictions: Sequence[decoding.Prediction], versions: Serving
) -> None:
    hold_controls()
    # A worker that froze past its lease must store nothing: another may have done the work.
    held = lock_still_leased(batch)
    attach(
        [
            (revision, prediction, versions[revision.language])
            for revision, prediction in zip(batch, predictions, strict=True)
            if revision.pk in held
        ]
    )
