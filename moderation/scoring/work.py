"""Score what is waiting."""

import logging
from collections.abc import Sequence

from django.db import transaction
from django.db.models import OuterRef, Subquery

from inference import decoding
from inference.models import ModelVersion
from inference.scorer import Scorer
from inference.versions import live_version, scorer_for
from moderation.models import Prediction, Revision, Task
from moderation.scoring.leases import lease_batch, release, still_leased
from moderation.triage.sorting import triage

log = logging.getLogger(__name__)


def score_waiting() -> None:
    while True:
        version = live_version()
        # Loaded first, so that a slow or failed load counts against no post's lease.
        scorer = scorer_for(version)
        if not (batch := lease_batch()):
            return
        try:
            predictions = scorer.score([revision.text for revision in batch])
        except Exception:
            log.exception(
                "Scoring failed for a batch of %s, from revision %s.", len(batch), batch[0].pk
            )
            # A fault of the model or the machine must not use up every waiting post's attempts.
            healthy = _works(scorer)
            release(batch, to_blame=healthy)
            if not healthy:
                scorer_for.cache_clear()
                return
        else:
            store_predictions(batch, predictions, version)


def _works(scorer: Scorer) -> bool:
    try:
        return bool(scorer.score(["hello"]))
    except Exception:
        return False


@transaction.atomic
def store_predictions(
    batch: Sequence[Revision], predictions: Sequence[decoding.Prediction], version: ModelVersion
) -> None:
    # A worker that froze past its lease must store nothing: another may have done the work.
    held = set(still_leased(batch).select_for_update(no_key=True).values_list("id", flat=True))
    scored = [pair for pair in zip(batch, predictions, strict=True) if pair[0].pk in held]
    Prediction.objects.bulk_create(
        Prediction(revision=revision, version=version, value=prediction.to_json())
        for revision, prediction in scored
    )
    made = Prediction.objects.filter(version=version, revision=OuterRef("pk"))
    Revision.objects.filter(pk__in=held).update(
        state=Revision.State.SCORED, lease_token=None, prediction=Subquery(made.values("id"))
    )
    triage(list(Task.objects.filter(revision__in=held).values_list("id", flat=True)))
