"""Give revisions their predictions, and triage them."""

from collections.abc import Sequence

from django.db.models import OuterRef, Subquery

from inference import decoding
from inference.models import ModelVersion
from inference.versions import serving
from moderation.models import Prediction, Revision, Task
from moderation.review.outcomes import lock_tasks
from moderation.triage.sorting import triage
from moderation.webhooks.outbox import announce_scores

Scored = tuple[Revision, decoding.Prediction, ModelVersion]


def attach(scored: Sequence[Scored]) -> None:
    """Under the lock on the controls. After a rollback, a revision gets its old one back."""
    rows = (
        Prediction(revision=revision, version=version, value=prediction.to_json())
        for revision, prediction, version in scored
    )
    Prediction.objects.bulk_create(rows, ignore_conflicts=True)
    for version in {version for *_, version in scored}:
        made = Prediction.objects.filter(version=version, revision=OuterRef("pk"))
        own = [revision.pk for revision, _, each in scored if each == version]
        Revision.objects.filter(pk__in=own).update(
            state=Revision.State.SCORED, lease_token=None, prediction=Subquery(made.values("id"))
        )
    tasks = Task.of_posts.filter(revision__in=[revision for revision, *_ in scored])
    if first := [revision.pk for revision, *_ in scored if not revision.prediction_id]:
        announce_scores(first)
    if len(first) < len(scored):
        lock_tasks(tasks)
        tasks.update(subjects="")
    triage(list(tasks.values_list("id", flat=True)))
    # A promotion takes the same lock, so none slips in unseen.
    live = serving()
    if behind := [revision for revision, _, each in scored if each != live[revision.language]]:
        tasks.filter(revision__in=behind).update(outdated=True)
